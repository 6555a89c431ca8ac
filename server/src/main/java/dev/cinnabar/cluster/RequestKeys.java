package dev.cinnabar.cluster;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.UsedKeys;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Stripes;
import dev.cinnabar.resp.Arguments;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One loop's tool for looking at the keys and shard channels of a request, or of all those in a transaction. */
final class RequestKeys {
    static final int NO_SLOT = Intent.NO_SLOT;
    static final int SEVERAL_SLOTS = -2;

    /** Of keys in a slot that is on the move. */
    record Presence(boolean someHere, boolean someMissing, boolean several) {}

    private final Keyspace keys;
    private final Stripes stripes;
    private final Arguments queuedArgs = new Arguments();
    private final IntConsumer slotFinder = this::includeSlot;
    private Arguments args = queuedArgs;
    private int slot;

    RequestKeys(Workspace workspace) {
        keys = workspace.keys();
        stripes = workspace.server().store().stripes();
    }

    int slotOf(Intent intent) {
        slot = NO_SLOT;
        visit(intent, slotFinder);
        return slot;
    }

    /** Their stripe must be locked. */
    Presence presence(Intent intent) {
        class Count implements IntConsumer {
            boolean someHere;
            boolean someMissing;
            boolean several;

            @Nullable
            Slice first;

            @Override
            public void accept(int index) {
                Slice key = args.get(index);
                Entry entry = keys.peek(0, key);
                boolean here = entry != null && !entry.isDead(keys.now());
                someHere |= here;
                someMissing |= !here;
                first = first == null ? key.copy() : first;
                several |= !first.equals(key);
            }
        }
        Count count = new Count();
        if (!intent.command().has(CommandFlag.PUBSUB)) {
            visit(intent, count);
        }
        return new Presence(count.someHere, count.someMissing, count.several);
    }

    private void visit(Intent intent, IntConsumer visitor) {
        Transaction transaction = intent.client().transaction();
        if (transaction == null || !Transaction.isExec(intent.command())) {
            visit(intent.command(), intent.args(), visitor);
            return;
        }
        for (int index = 0, position = 0; index < transaction.size(); index++) {
            position = transaction.read(position, queuedArgs);
            visit(transaction.command(index), queuedArgs, visitor);
        }
        if (!transaction.isWorthReusing()) {
            queuedArgs.release();
        }
    }

    private void visit(Command command, Arguments words, IntConsumer visitor) {
        args = words;
        if (command.isRoaming() && command.name().equals("migrate")) {
            UsedKeys.forEachMigratedKey(words, visitor);
        } else {
            command.forEachKeyIndex(words, visitor);
        }
    }

    private void includeSlot(int index) {
        int next = stripes.of(args.get(index));
        slot = slot == NO_SLOT || slot == next ? next : SEVERAL_SLOTS;
    }
}
