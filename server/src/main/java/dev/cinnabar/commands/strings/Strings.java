package dev.cinnabar.commands.strings;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** Reads and writes string values in each of their forms. */
public final class Strings {
    /** Redis calls a value "embstr" if it shares a cache line with its key. */
    private static final int MOST_SHORT_BYTES_WITH_KEY = 41;

    private final Keyspace keys;
    private final Memory memory;
    private final Scratch scratch = new Scratch();

    public Strings(Workspace workspace) {
        keys = workspace.keys();
        memory = workspace.memory();
    }

    public void reply(@Nullable Entry entry, ReplyWriter reply) {
        if (entry == null) {
            reply.nil();
        } else if (entry.kind() == Kind.STRING_INTEGER) {
            reply.bulk(number(entry));
        } else {
            reply.bulk(memory, entry.address(), entry.length());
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

    public void put(Slice key, @Nullable Entry old, Slice value, long deadline) {
        long number = Integers.parse(value);
        if (Integers.isValid(number, value)) {
            put(key, old, number, deadline);
        } else {
            Kind kind =
                    key.length() <= MOST_SHORT_BYTES_WITH_KEY - value.length() ? Kind.STRING_SHORT : Kind.STRING_RAW;
            memory.write(keys.put(key, old, kind, value.length(), deadline).address(), value);
        }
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
