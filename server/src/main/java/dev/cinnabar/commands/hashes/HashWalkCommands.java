package dev.cinnabar.commands.hashes;

import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CountOptions;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Scan;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.Sampler;
import dev.cinnabar.structures.hash.Hash;
import java.util.function.LongConsumer;

/** Commands that list a hash's fields: all of them, the next few, or some at random. */
final class HashWalkCommands {
    /** What a reply shows of each field. */
    private enum Shown {
        FIELD,
        VALUE,
        BOTH,
        PAIR
    }

    private final OpenHash open;
    private final Sampler sampler;
    private final Scan scan = new Scan();
    private final LongConsumer sender = this::send;
    private final LongConsumer liveSender = this::sendIfLive;
    private ReplyWriter reply;
    private Shown shown = Shown.BOTH;

    private HashWalkCommands(Workspace workspace) {
        open = new OpenHash(workspace);
        sampler = new Sampler(workspace.allocator(), workspace.random());
        reply = workspace.newReplyWriter();
    }

    static void declare(Declarations all) {
        Family<HashWalkCommands> family = all.family("hash", HashWalkCommands::new, Category.HASH);
        listing(family.add("hgetall", 2, (self, call) -> self.list(call, Shown.BOTH)))
                .summary("Returns all fields and their values.");
        listing(family.add("hkeys", 2, (self, call) -> self.list(call, Shown.FIELD)))
                .summary("Returns all fields.");
        listing(family.add("hvals", 2, (self, call) -> self.list(call, Shown.VALUE)))
                .summary("Returns all values.");
        walk(family.add("hscan", -3, HashWalkCommands::hscan))
                .tips("nondeterministic_output")
                .since("2.8.0")
                .syntax("key cursor:int [MATCH pattern:pattern] [COUNT count:int] [NOVALUES]")
                .summary("Returns some fields, and a cursor that leads to the rest.");
        walk(family.add("hrandfield", -2, HashWalkCommands::hrandfield))
                .tips("nondeterministic_output")
                .since("6.2.0")
                .syntax("key [count:int [WITHVALUES]]")
                .summary("Returns random fields, which may repeat if the count is negative.");
    }

    private static Declaration walk(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS);
    }

    private static Declaration listing(Declaration command) {
        return walk(command)
                .tips("nondeterministic_output_order")
                .since("2.0.0")
                .syntax("key");
    }

    private void list(Call call, Shown wanted) {
        show(call, wanted);
        boolean exists = open.read(call.args().get(1));
        boolean filtered = exists && open.mayHaveDeadFields();
        long count = filtered ? countLive() : exists ? open.hash().size() : 0;
        if (wanted == Shown.BOTH) {
            reply.map(count);
        } else {
            reply.array(count);
        }
        if (exists) {
            open.hash().forEach(filtered ? liveSender : sender);
        }
    }

    private long countLive() {
        long[] live = {0};
        open.hash().forEach(found -> live[0] += open.isDead(found) ? 0 : 1);
        return live[0];
    }

    private void hscan(Call call) {
        long cursor = Scan.cursor(call.args(), 2);
        if (!open.read(call.args().get(1))) {
            Scan.replyEmpty(call.reply());
            return;
        }
        scan.parseOptions(call.args(), 3, Scan.Extra.NOVALUES);
        show(call, scan.noValues() ? Shown.FIELD : Shown.BOTH);
        Hash hash = open.hash();
        LongList page =
                scan.walk(hash::scan, cursor, found -> !open.isDead(found) && scan.matches(found, hash::field), reply);
        startArray(page.size());
        for (int i = 0; i < page.size(); i++) {
            send(page.get(i));
        }
    }

    private void hrandfield(Call call) {
        Arguments args = call.args();
        if (args.count() > 2) {
            sample(call, args.integer(2, -Long.MAX_VALUE, Long.MAX_VALUE));
        } else if (readWithoutDeadFields(args.get(1))) {
            open.hash().sendField(sampler.one(open.hash()), call.reply());
        } else {
            call.reply().nil();
        }
    }

    private void sample(Call call, long count) {
        boolean withValues = CountOptions.samplesPairs(call.args(), count, "WITHVALUES");
        show(call, !withValues ? Shown.FIELD : call.reply().isResp3() ? Shown.PAIR : Shown.BOTH);
        if (readWithoutDeadFields(call.args().get(1))) {
            startArray(Sampler.sampleSize(open.hash().size(), count));
            sampler.sample(open.hash(), count, sender, reply::isAbandoned);
        } else {
            reply.array(0);
        }
    }

    private boolean readWithoutDeadFields(Slice key) {
        if (open.read(key) && open.mayHaveDeadFields()) {
            open.expire(Budget.unlimited());
        }
        return open.exists();
    }

    private void show(Call call, Shown wanted) {
        reply = call.reply();
        shown = wanted;
    }

    private void startArray(long fields) {
        reply.array(shown == Shown.BOTH ? 2 * fields : fields);
    }

    private void sendIfLive(long found) {
        if (!open.isDead(found)) {
            send(found);
        }
    }

    private void send(long found) {
        if (shown == Shown.PAIR) {
            reply.array(2);
        }
        if (shown != Shown.VALUE) {
            open.hash().sendField(found, reply);
        }
        if (shown != Shown.FIELD) {
            open.hash().sendValue(found, reply);
        }
    }
}
