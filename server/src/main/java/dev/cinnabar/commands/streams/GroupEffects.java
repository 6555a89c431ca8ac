package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.StreamId;

/** Logs what reading and claiming do to a group, which depends on the time, as commands that state the outcome. */
final class GroupEffects {
    private final Keyspace keys;
    private final Effects effects;
    private final Scratch idText = new Scratch();
    private final StreamId id = new StreamId();

    GroupEffects(Workspace workspace) {
        keys = workspace.keys();
        effects = workspace.effects();
    }

    void consumerCreated(Slice key, Group group, Slice consumer) {
        keys.countChanges(1);
        effects.instead("XGROUP")
                .add("CREATECONSUMER")
                .add(key)
                .add(group.name())
                .add(consumer)
                .log();
    }

    void delivered(Slice key, Group group, long pending) {
        if (effects.isOn()) {
            PendingList list = group.pending();
            Effect claim = effects.instead("XCLAIM").add(key).add(group.name());
            claim.add(group.ownerName(pending)).add(0).add(list.id(pending, id).text(idText));
            claim.add("TIME").add(list.deliveryTime(pending));
            claim.add("RETRYCOUNT").add(list.deliveries(pending));
            claim.add("FORCE")
                    .add("JUSTID")
                    .add("LASTID")
                    .add(group.lastId().text(idText))
                    .log();
        }
    }

    /** A pending entry was dropped because it is no longer in the stream. */
    void dropped(Slice key, Group group, StreamId gone) {
        keys.countChanges(1);
        effects.instead("XACK")
                .add(key)
                .add(group.name())
                .add(gone.text(idText))
                .log();
    }

    void moved(Slice key, Group group) {
        if (effects.isOn()) {
            Effect move = effects.instead("XGROUP").add("SETID").add(key).add(group.name());
            move.add(group.lastId().text(idText))
                    .add("ENTRIESREAD")
                    .add(group.entriesRead())
                    .log();
        }
    }
}
