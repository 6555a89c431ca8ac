package dev.cinnabar.commands.sets;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CountOptions;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.set.MemberSet;
import dev.cinnabar.structures.set.MemberSet.Encoding;
import dev.cinnabar.structures.set.SetAlgebra;
import java.util.Locale;
import java.util.function.Consumer;

/** Commands that combine sets. A key that does not exist is an empty set. */
final class SetAlgebraCommands {
    private enum Operation {
        INTER("the members that all the sets have"),
        UNION("the members that any of the sets has"),
        DIFF("the members that only the first set has");

        private final String command = "s" + name().toLowerCase(Locale.ROOT);
        private final String result;

        Operation(String result) {
            this.result = result;
        }
    }

    private final Keyspace keys;
    private final Sets sets;
    private final SetAlgebra algebra;
    private final Consumer<Item> sender = this::send;
    private ReplyWriter reply;

    private SetAlgebraCommands(Workspace workspace) {
        keys = workspace.keys();
        sets = new Sets(workspace);
        algebra = new SetAlgebra(
                workspace.allocator(), workspace.newTable(), new ConfiguredSetLimits(workspace.config()));
        reply = workspace.newReplyWriter();
    }

    static void declare(Declarations all) {
        Family<SetAlgebraCommands> family = all.family("set", SetAlgebraCommands::new, Category.SET);
        for (Operation operation : Operation.values()) {
            Event stored = new Event(Flag.SET, operation.command + "store");
            family.add(operation.command, -2, (self, call) -> self.list(call, operation))
                    .flags(READONLY)
                    .keys(1, -1, 1, RO, ACCESS)
                    .tips("nondeterministic_output_order")
                    .syntax("key...")
                    .summary("Returns " + operation.result + ".");
            family.add(stored.name(), -3, (self, call) -> self.store(call, operation, stored))
                    .flags(WRITE, DENYOOM)
                    .key(1, OW, UPDATE)
                    .keys(2, -1, 1, RO, ACCESS)
                    .syntax("destination:key key...")
                    .summary("Stores " + operation.result + ".");
        }
        family.add("sintercard", -3, SetAlgebraCommands::sintercard)
                .flags(READONLY)
                .countedKeys(1, RO, ACCESS)
                .since("7.0.0")
                .syntax("numkeys:int key... [LIMIT limit:int]")
                .summary("Counts " + Operation.INTER.result + ".");
    }

    private void list(Call call, Operation operation) {
        reply = call.reply();
        try (algebra) {
            if (!addOperands(call.args(), 1, call.args().count(), operation)) {
                reply.set(0);
            } else if (operation == Operation.INTER) {
                int opened = reply.open();
                reply.closeSet(opened, algebra.intersect(Long.MAX_VALUE, sender));
            } else if (operation == Operation.DIFF && algebra.filtersQuickly()) {
                int opened = reply.open();
                reply.closeSet(opened, algebra.subtract(sender));
            } else {
                sets.replyMembers(build(operation, algebra.quickestEncoding()), reply);
            }
        }
    }

    private void store(Call call, Operation operation, Event stored) {
        Slice key = call.args().get(1);
        try (algebra) {
            boolean mayHaveMembers = addOperands(call.args(), 2, call.args().count(), operation);
            MemberSet result = mayHaveMembers ? build(operation, Encoding.INTEGERS) : null;
            long size = result == null ? 0 : result.size();
            if (result != null && size > 0) {
                keys.values().storeResult(key, Sets.kindOf(result.encoding()), algebra.resultPayload(), stored);
            } else {
                keys.values().storeEmptyResult(key);
            }
            call.reply().integer(size);
        }
    }

    private void sintercard(Call call) {
        Arguments args = call.args();
        long count = args.integer(1, 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
        if (count > args.count() - 2) {
            throw new CommandException("ERR Number of keys can't be greater than number of args");
        }
        int end = 2 + (int) count;
        long limit = CountOptions.intersectionLimit(args, end);
        try (algebra) {
            boolean mayHaveMembers = addOperands(args, 2, end, Operation.INTER);
            call.reply().integer(mayHaveMembers ? algebra.intersect(limit, _ -> {}) : 0);
        }
    }

    /** Checks every key's type. Returns false if a missing key makes the result empty. */
    private boolean addOperands(Arguments args, int first, int end, Operation operation) {
        boolean mayHaveMembers = true;
        for (int index = first; index < end; index++) {
            Entry entry = keys.read(args.get(index), Type.SET);
            if (entry != null) {
                algebra.addOperand(
                        end - index > Entry.LASTING_LOOKUPS ? entry.retain() : entry, Sets.encodingOf(entry));
            } else if (operation == Operation.INTER || (operation == Operation.DIFF && index == first)) {
                mayHaveMembers = false;
            }
        }
        return mayHaveMembers;
    }

    private MemberSet build(Operation operation, Encoding initial) {
        return switch (operation) {
            case INTER -> algebra.intersection();
            case UNION -> algebra.union(initial);
            case DIFF -> algebra.difference(initial);
        };
    }

    private void send(Item member) {
        if (member.hasText()) {
            reply.bulk(member.text());
        } else {
            reply.bulk(member.number());
        }
    }
}
