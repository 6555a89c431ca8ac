package dev.cinnabar.persistence;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.keyspace.Usage.UNSTATED;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.keyspace.Usage;
import dev.cinnabar.persistence.values.Dumper;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueReader;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.UnsupportedDataException;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import java.io.IOException;

/** Commands that turn one value into bytes that Redis understands too, and back. */
public final class DumpCommands {
    private static final Event RESTORED = new Event(Flag.GENERIC, "restore");

    /** A reader holds on to the last strings that it read, so such a payload gets one that is then dropped. */
    private static final int LARGE_PAYLOAD_BYTES = 1 << 16;

    /** Those strings point into the request's array, so the same goes for a short payload in such an array. */
    private static final int LARGE_ARRAY_BYTES = 1 << 24;

    private record Options(boolean replace, boolean absolute, long idleSeconds, int frequency) {}

    private final Keyspace keys;

    private final Counters counters;
    private final Dumper dumper;
    private final Tools tools;
    private final ValueReader usualReader;

    private DumpCommands(Workspace workspace) {
        keys = workspace.keys();

        counters = workspace.counters();
        tools = Tools.of(workspace);
        dumper = new Dumper(workspace);
        usualReader = new ValueReader(tools);
    }

    public static void declare(Declarations all) {
        Family<DumpCommands> family = all.family("generic", DumpCommands::new, Category.KEYSPACE);
        family.add("dump", 2, DumpCommands::dump)
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .tips("nondeterministic_output")
                .since("2.6.0")
                .syntax("key")
                .summary("Returns a value in the form that RESTORE takes.");
        restoring(family, "restore")
                .since("2.6.0")
                .summary("Makes a key from what DUMP returned, here or in Redis or Valkey.");
        restoring(all.family("server", DumpCommands::new), "restore-asking")
                .flags(CommandFlag.ASKING)
                .since("3.0.0")
                .internal()
                .summary("RESTORE in a slot that is being imported, as MIGRATE sends it.");
    }

    private static Declaration restoring(Family<DumpCommands> family, String name) {
        return family.add(name, -4, DumpCommands::restore)
                .flags(WRITE, DENYOOM)
                .categories(Category.KEYSPACE, Category.DANGEROUS)
                .key(1, OW, UPDATE)
                .syntax("key ttl:int serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds:int] [FREQ frequency:int]");
    }

    private void dump(Call call) {
        Entry entry = keys.read(call.args().get(1));
        if (entry == null) {
            call.reply().nil();
        } else {
            dumper.dump(entry, call.reply());
        }
    }

    private void restore(Call call) {
        Arguments args = call.args();
        Slice key = args.get(1);
        Options options = options(args);
        if (!options.replace && keys.find(key) != null) {
            throw new CommandException("BUSYKEY Target key name already exists.");
        }
        long ttl = args.integer(2);
        if (ttl < 0) {
            throw new CommandException("ERR Invalid TTL value, must be >= 0");
        }
        long deadline = ttl == 0 ? Entry.NO_DEADLINE : options.absolute ? ttl : keys.now() + ttl;
        ValueReader reader = readerFor(args.get(3));
        Kind kind = decode(reader, Dump.open(args.get(3)));
        Entry old = keys.write(key);
        if (ttl != 0 && keys.hasCome(deadline)) {
            reader.discard();
            counters.increment(Counter.EXPIRED_KEYS);
            if (old != null) {
                keys.deleteAndReport(key, old);
                call.effects().insteadDiscard(key);
            }
        } else {
            Type replaced = old == null ? null : old.type();
            Entry entry = reader.store(keys, key, old, deadline);
            keys.changed(key, RESTORED);
            keys.usage().restore(entry, options.idleSeconds, options.frequency);
            if (ttl != 0 && !options.absolute) {
                call.effects()
                        .instead("RESTORE")
                        .add(key)
                        .add(deadline)
                        .add(args, 3, args.count())
                        .add("ABSTTL")
                        .log();
            }
            if (replaced != null) {
                keys.announceOverwrite(key, replaced, kind.type());
            }
        }
        call.reply().ok();
    }

    private ValueReader readerFor(Slice payload) {
        boolean large = payload.length() > LARGE_PAYLOAD_BYTES || payload.array().length > LARGE_ARRAY_BYTES;
        return large ? new ValueReader(tools) : usualReader;
    }

    private static Kind decode(ValueReader reader, Dump payload) {
        try {
            return reader.read(Encoding.of(payload.content().readByte(), payload.version()), payload.content());
        } catch (UnsupportedDataException foreign) {
            throw new CommandException("ERR Bad data format: " + foreign.getMessage());
        } catch (IOException damaged) {
            throw new CommandException("ERR Bad data format");
        }
    }

    /** FREQ counts only under an LFU policy, as in Redis. */
    private static Options options(Arguments args) {
        boolean replace = false;
        boolean absolute = false;
        long frequency = UNSTATED;
        long idleSeconds = UNSTATED;
        for (int index = 4; index < args.count(); index++) {
            boolean hasValue = index + 1 < args.count();
            if (args.is(index, "REPLACE")) {
                replace = true;
            } else if (args.is(index, "ABSTTL")) {
                absolute = true;
            } else if (args.is(index, "IDLETIME") && hasValue && frequency == UNSTATED) {
                idleSeconds = args.integer(++index);
                if (idleSeconds < 0) {
                    throw new CommandException("ERR Invalid IDLETIME value, must be >= 0");
                }
            } else if (args.is(index, "FREQ") && hasValue && idleSeconds == UNSTATED) {
                frequency = args.integer(++index);
                if (frequency < 0 || frequency > Usage.GREATEST_FREQUENCY) {
                    throw new CommandException("ERR Invalid FREQ value, must be >= 0 and <= 255");
                }
            } else {
                throw CommandException.syntax();
            }
        }
        return new Options(replace, absolute, idleSeconds, (int) frequency);
    }
}
