package dev.cinnabar.commands.strings;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** Reads and writes string values in each of their forms. */
public final class Strings {
    public static final Event SET = new Event(Flag.STRING, "set");

    /** Redis calls a value "embstr" if it shares a cache line with its key. */
    private static final int MOST_SHORT_BYTES_WITH_KEY = 41;

    /** A payload's length is an int, and a bit field may reach a word past the limit. */
    private static final long LONGEST_POSSIBLE = Integer.MAX_VALUE - 2 * Long.BYTES;

    private final Config config;
    private final Keyspace keys;
    private final Effects effects;
    private final Allocator allocator;
    private final Memory memory;
    private final Scratch scratch = new Scratch();

    public Strings(Workspace workspace) {
        config = workspace.config();
        keys = workspace.keys();
        effects = workspace.effects();
        allocator = workspace.allocator();
        memory = workspace.memory();
    }

    /** The form that a value of this form and length takes under the key. */
    public static Kind kindUnder(Slice key, Kind kind, int length) {
        return (kind == Kind.STRING_SHORT && key.length() > MOST_SHORT_BYTES_WITH_KEY - length)
                ? Kind.STRING_RAW
                : kind;
    }

    /** The greatest length to which a command may grow a string. What is replayed was allowed when it first ran. */
    public long maxLength() {
        return keys.isReplaying()
                ? LONGEST_POSSIBLE
                : Math.min(config.get(Settings.PROTO_MAX_BULK_LEN), LONGEST_POSSIBLE);
    }

    /** Zero for a missing key. */
    public int length(@Nullable Entry entry) {
        return entry == null
                ? 0
                : entry.kind() == Kind.STRING_INTEGER ? Integers.length(number(entry)) : entry.length();
    }

    /** Copies part of the text to the start of {@code target}. */
    public void read(Entry entry, int from, byte[] target, int count) {
        if (entry.kind() == Kind.STRING_INTEGER) {
            System.arraycopy(text(entry).array(), from, target, 0, count);
        } else {
            memory.read(entry.address() + from, target, 0, count);
        }
    }

    public boolean holds(Entry entry, Slice text) {
        return length(entry) == text.length()
                && (entry.kind() == Kind.STRING_INTEGER
                        ? text(entry).equals(text)
                        : memory.holds(entry.address(), text));
    }

    /** Makes the value plain bytes that can be changed in place, padded with zeros to at least this length. */
    public Entry editable(Slice key, @Nullable Entry found, int minLength) {
        int oldLength = length(found);
        int length = Math.max(oldLength, minLength);
        Entry entry = found;
        if (entry == null) {
            entry = keys.create(key, Kind.STRING_RAW, length);
        } else {
            Slice digits = entry.kind() == Kind.STRING_INTEGER ? text(entry) : null;
            entry.unshare();
            entry.resize(length);
            entry.setKind(Kind.STRING_RAW);
            if (digits != null) {
                memory.write(entry.address(), digits);
            }
        }
        if (length > oldLength) {
            memory.fill(entry.address() + oldLength, length - oldLength, 0);
        }
        return entry;
    }

    public void reply(@Nullable Entry entry, ReplyWriter reply) {
        if (entry == null) {
            reply.nil();
        } else if (entry.kind() == Kind.STRING_INTEGER) {
            reply.bulk(number(entry));
        } else {
            reply.bulkOfWholeBlock(allocator, entry.address(), entry.length());
        }
    }

    /** A copy on the heap, which holds until the next call. */
    public Slice text(Entry entry) {
        return entry.kind() == Kind.STRING_INTEGER
                ? scratch.text(number(entry))
                : memory.read(entry.address(), entry.length(), scratch);
    }

    /** Throws Redis's error if the value is not a canonical integer. */
    public long integer(Entry entry) {
        if (entry.kind() == Kind.STRING_INTEGER) {
            return number(entry);
        }
        if (entry.length() <= Integers.MAX_LENGTH) {
            Slice text = text(entry);
            long value = Integers.parse(text);
            if (Integers.isValid(value, text)) {
                return value;
            }
        }
        throw CommandException.notAnInteger();
    }

    /** Throws Redis's error if the value is no float. A missing key counts as zero. */
    public LongDouble real(@Nullable Entry entry) {
        if (entry != null && entry.length() > LongDouble.MAX_TEXT_LENGTH) {
            throw CommandException.notAFloat();
        }
        LongDouble value = entry == null ? LongDouble.ZERO : LongDouble.parse(text(entry));
        if (value == null) {
            throw CommandException.notAFloat();
        }
        return value;
    }

    /** Stores a value in place of one of any type, and reports it. */
    public void set(Slice key, @Nullable Entry old, Slice value, long deadline) {
        replace(key, old, value, deadline);
        keys.changed(key, SET);
    }

    /** Logs a plain SET in place of the running command. */
    void logSet(Slice key, Slice value, long deadline) {
        Effect set = effects.instead("SET").add(key).add(value);
        if (deadline != Entry.NO_DEADLINE) {
            set.add("PXAT").add(deadline);
        }
        set.log();
    }

    void logSetKeepingDeadline(Slice key, Slice value) {
        effects.instead("SET").add(key).add(value).add("KEEPTTL").log();
    }

    /** {@link #set} without the last report. */
    void replace(Slice key, @Nullable Entry old, Slice value, long deadline) {
        Type oldType = old == null ? null : old.type();
        put(key, old, value, deadline);
        if (oldType != null) {
            keys.announceOverwrite(key, oldType, Type.STRING);
        }
    }

    public void put(Slice key, @Nullable Entry old, Slice value, long deadline) {
        long number = Integers.parse(value);
        if (Integers.isValid(number, value)) {
            put(key, old, number, deadline);
        } else {
            putText(key, old, value, deadline);
        }
    }

    /** Stores text as text, even if it spells an integer. */
    public void putText(Slice key, @Nullable Entry old, Slice value, long deadline) {
        Kind kind = kindUnder(key, Kind.STRING_SHORT, value.length());
        memory.write(keys.put(key, old, kind, value.length(), deadline).address(), value);
    }

    public void put(Slice key, @Nullable Entry old, long number, long deadline) {
        int width = Memory.signedWidth(number);
        memory.putSigned(
                keys.put(key, old, Kind.STRING_INTEGER, width, deadline).address(), width, number);
    }

    private long number(Entry entry) {
        return memory.getSigned(entry.address(), entry.length());
    }
}
