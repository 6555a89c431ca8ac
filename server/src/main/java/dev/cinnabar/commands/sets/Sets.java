package dev.cinnabar.commands.sets;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.set.MemberSet.Encoding;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Connects sets with the keyspace and the settings. It has one view, which each opening points elsewhere. */
public final class Sets {
    private final Keyspace keys;
    private final MemberSet view;
    private final LongConsumer sender = this::send;
    private MemberSet sending;
    private ReplyWriter reply;

    public Sets(Workspace workspace) {
        keys = workspace.keys();
        view = new MemberSet(workspace.allocator(), workspace.newTable(), new ConfiguredSetLimits(workspace.config()));
        sending = view;
        reply = workspace.newReplyWriter();
    }

    public static Encoding encodingOf(Entry entry) {
        return switch (entry.kind()) {
            case SET_INTEGERS -> Encoding.INTEGERS;
            case SET_PACKED -> Encoding.PACKED;
            default -> Encoding.TABLE;
        };
    }

    public static Kind kindOf(Encoding encoding) {
        return switch (encoding) {
            case INTEGERS -> Kind.SET_INTEGERS;
            case PACKED -> Kind.SET_PACKED;
            case TABLE -> Kind.SET_TABLE;
        };
    }

    @Nullable
    MemberSet read(Slice key) {
        Entry entry = keys.read(key, Type.SET);
        return entry == null ? null : open(entry);
    }

    public MemberSet open(Entry entry) {
        return view.open(entry, encodingOf(entry));
    }

    /** Makes an empty set in the form that suits its first member and the number to come. */
    Entry create(Slice key, Item first, int count) {
        Encoding encoding = view.encodingFor(first, count);
        Entry entry = keys.create(key, kindOf(encoding), 0);
        view.create(entry, encoding);
        return entry;
    }

    /** Reports that members have left the set, and deletes it if they were the last. */
    void shrunk(Slice key, Entry entry, Event event, long removed) {
        keys.changed(key, event, removed);
        if (open(entry).size() == 0) {
            keys.deleteEmptied(key, entry);
        }
    }

    /** Replies with all members. A null set has none. */
    void replyMembers(@Nullable MemberSet set, ReplyWriter target) {
        target.set(set == null ? 0 : set.size());
        if (set != null) {
            set.sendAll(target);
        }
    }

    /** A visitor that sends each member that it is shown. It holds until the next call. */
    LongConsumer sender(MemberSet set, ReplyWriter target) {
        sending = set;
        reply = target;
        return sender;
    }

    private void send(long handle) {
        sending.send(handle, reply);
    }
}
