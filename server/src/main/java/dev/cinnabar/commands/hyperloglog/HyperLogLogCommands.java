package dev.cinnabar.commands.hyperloglog;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.MAY_REPLICATE;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.INSERT;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.hyperloglog.HyperLogLogs;
import dev.cinnabar.structures.hyperloglog.HyperLogLogs.Outcome;
import dev.cinnabar.structures.hyperloglog.SelfTest;
import org.jspecify.annotations.Nullable;

/** The PF commands. Their values are strings, which any string command may have written. */
public final class HyperLogLogCommands {
    private static final Event PFADD = new Event(Flag.STRING, "pfadd");
    private static final String CORRUPT = "INVALIDOBJ Corrupted HLL object detected";

    private final Keyspace keys;
    private final Config config;
    private final HyperLogLogs counters;

    private HyperLogLogCommands(Workspace workspace) {
        keys = workspace.keys();
        config = workspace.config();
        counters = new HyperLogLogs(workspace.memory());
    }

    public static void declare(Declarations all) {
        Family<HyperLogLogCommands> family = all.family("hyperloglog", HyperLogLogCommands::new, Category.HYPERLOGLOG);
        family.add("pfadd", -2, HyperLogLogCommands::pfadd)
                .flags(WRITE, DENYOOM, FAST)
                .key(1, RW, INSERT)
                .offset(2, HyperLogLogs::denseOffsetOf)
                .since("2.8.9")
                .syntax("key [element]...")
                .summary("Shows elements to a HyperLogLog, and tells whether that changed it.");
        family.add("pfcount", -2, HyperLogLogCommands::pfcount)
                .flags(READONLY, MAY_REPLICATE)
                .brief()
                .keys(1, -1, 1, RW, ACCESS)
                .since("2.8.9")
                .syntax("key...")
                .summary("Estimates how many distinct elements some HyperLogLogs have seen between them.");
        family.add("pfmerge", -2, HyperLogLogCommands::pfmerge)
                .flags(WRITE, DENYOOM)
                .key(1, RW, ACCESS, INSERT)
                .keys(2, -1, 1, RO, ACCESS)
                .since("2.8.9")
                .syntax("destkey:key [sourcekey:key]...")
                .summary("Adds all that some HyperLogLogs have seen to another.");
        family.add("pfdebug", 3, HyperLogLogCommands::pfdebug)
                .flags(WRITE, DENYOOM, ADMIN)
                .key(2, RW, ACCESS)
                .since("2.8.9")
                .syntax("subcommand key")
                .internal()
                .summary("Shows the insides of a HyperLogLog: ENCODING, DECODE, GETREG or TODENSE.");
        family.add("pfselftest", 1, HyperLogLogCommands::pfselftest)
                .flags(ADMIN)
                .since("2.8.9")
                .internal()
                .summary("Checks the estimates of both forms of HyperLogLog.");
    }

    private void pfadd(Call call) {
        Arguments args = call.args();
        Entry found = checked(write(args.get(1)));
        Entry entry = editable(args.get(1), found);
        long maxSparseBytes = maxSparseBytes();
        boolean changed = found == null;
        Outcome outcome = Outcome.UNCHANGED;
        for (int index = 2; index < args.count() && outcome != Outcome.CORRUPT; index++) {
            outcome = counters.add(entry, args.get(index), maxSparseBytes);
            changed |= outcome == Outcome.RAISED;
        }
        if (changed) {
            keys.changed(args.get(1), PFADD);
        }
        if (outcome == Outcome.CORRUPT) {
            call.reply().error(CORRUPT);
        } else {
            call.reply().flag(changed);
        }
    }

    private void pfcount(Call call) {
        if (call.args().count() > 2) {
            unite(call.args());
            call.reply().integer(counters.countUnion());
            return;
        }
        Slice key = call.args().get(1);
        Entry entry = checked(keys.read(key));
        boolean stale = entry != null && counters.isStale(entry);
        if (stale) {
            entry = write(key);
        }
        long count = entry == null ? 0 : counters.count(editable(key, entry));
        if (count == HyperLogLogs.CORRUPT) {
            throw new CommandException(CORRUPT);
        }
        if (stale) {
            keys.modified(key);
        }
        call.reply().integer(count);
    }

    private void pfmerge(Call call) {
        unite(call.args());
        Slice key = call.args().get(1);
        counters.storeUnion(editable(key, write(key)), maxSparseBytes());
        keys.changed(key, PFADD);
        call.reply().ok();
    }

    private void unite(Arguments args) {
        counters.clearUnion();
        for (int index = 1; index < args.count(); index++) {
            Entry entry = checked(keys.read(args.get(index)));
            if (entry != null && !counters.addToUnion(entry)) {
                throw new CommandException(CORRUPT);
            }
        }
    }

    private void pfdebug(Call call) {
        Arguments args = call.args();
        Entry found = checked(write(args.get(2)));
        if (found == null) {
            throw new CommandException("ERR The specified key does not exist");
        }
        Entry entry = editable(args.get(2), found);
        if (args.is(1, "ENCODING")) {
            call.reply().status(counters.isDense(entry) ? "dense" : "sparse");
        } else if (args.is(1, "DECODE")) {
            call.reply().bulk(decode(entry));
        } else if (args.is(1, "TODENSE")) {
            call.reply().flag(makeDense(args.get(2), entry));
        } else if (args.is(1, "GETREG")) {
            makeDense(args.get(2), entry);
            call.reply().array(HyperLogLogs.REGISTERS);
            for (int index = 0; index < HyperLogLogs.REGISTERS; index++) {
                call.reply().integer(counters.unionRegister(index));
            }
        } else {
            throw new CommandException("ERR Unknown PFDEBUG subcommand '" + args.text(1) + "'");
        }
    }

    private String decode(Entry entry) {
        if (counters.isDense(entry)) {
            throw new CommandException("ERR HLL encoding is not sparse");
        }
        String runs = counters.describeRuns(entry);
        if (runs == null) {
            throw new CommandException(CORRUPT);
        }
        return runs;
    }

    /** Tells whether it was sparse, and leaves its registers in the union. */
    private boolean makeDense(Slice key, Entry entry) {
        boolean sparse = !counters.isDense(entry);
        if (!counters.makeDense(entry)) {
            throw new CommandException(CORRUPT);
        }
        if (sparse) {
            keys.modified(key);
        }
        return sparse;
    }

    private void pfselftest(Call call) {
        String failure = SelfTest.run(keys.allocator(), maxSparseBytes());
        if (failure != null) {
            throw new CommandException("TESTFAILED " + failure);
        }
        call.reply().ok();
    }

    private @Nullable Entry write(Slice key) {
        Entry entry = keys.write(key);
        if (entry != null) {
            entry.unshare();
        }
        return entry;
    }

    /** An integer's payload is shorter than any HyperLogLog. */
    private @Nullable Entry checked(@Nullable Entry entry) {
        if (entry != null && entry.type() != Type.STRING) {
            throw CommandException.wrongType();
        }
        if (entry != null && !counters.isValid(entry)) {
            throw new CommandException("WRONGTYPE Key is not a valid HyperLogLog string value.");
        }
        return entry;
    }

    private Entry editable(Slice key, @Nullable Entry found) {
        if (found != null) {
            found.setKind(Kind.STRING_RAW);
            return found;
        }
        Entry entry = keys.create(key, Kind.STRING_RAW, HyperLogLogs.EMPTY_BYTES);
        counters.initialize(entry);
        return entry;
    }

    private long maxSparseBytes() {
        return config.get(Settings.HLL_SPARSE_MAX_BYTES);
    }
}
