package dev.cinnabar.persistence.aof;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.values.ArrayReader;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.Intset;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import dev.cinnabar.rdb.ValueSkipper;
import dev.cinnabar.resp.ReplyWriter;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns a snapshot of ours into the commands that build its data, for {@code aof-use-rdb-preamble no} and moves of slots. Streams and Bloom
 * filters, which commands cannot rebuild in every detail, become RESTORE.
 */
public final class CommandBase implements SnapshotReader.Visitor {
    public interface Output {
        void write(byte[] bytes, int offset, int length) throws IOException;
    }

    private static final int WORDS_PER_COMMAND = 128;
    private static final int BYTES_PER_COMMAND = 1 << 20;
    private static final int BARE_LIST_NODE = 1;

    private final DiskFile snapshot;
    private final Output target;
    private final ReplyWriter output = new ReplyWriter(_ -> {});
    private final Item blob = new Item();
    private final Item element = new Item();
    private final ItemList items = new ItemList();
    private int database = -1;

    // The command that is gathering elements.
    private String verb = "";
    private Slice key = new Slice();
    private final List<Slice> gathered = new ArrayList<>();
    private long gatheredBytes;

    private CommandBase(DiskFile snapshot, Output target) {
        this.snapshot = snapshot;
        this.target = target;
    }

    public static void convert(DiskFile snapshot, Output target, Runnable stopIfCancelled) throws IOException {
        CommandBase base = new CommandBase(snapshot, target);
        SnapshotReader reader = new SnapshotReader(Channels.newInputStream(snapshot), snapshot.size(), true);
        while (reader.next(base)) {
            stopIfCancelled.run();
        }
        base.flush(0);
    }

    @Override
    public void library(Slice source) {
        emit("FUNCTION", Slice.of("LOAD"), List.of(Slice.of("REPLACE"), source));
    }

    @Override
    public void key(SavedKey saved, RdbReader value) throws IOException {
        if (saved.database() != database) {
            database = saved.database();
            emit("SELECT", number(database), List.of());
        }
        key = saved.name();
        switch (saved.encoding()) {
            case STRING -> emit("SET", key, List.of(value.readString(blob).text()));
            case LIST_OF_LISTPACKS -> list(value);
            case SET -> gatherStrings("SADD", value, value.readCount());
            case SET_INTSET ->
                gatherAll("SADD", new Intset(value.readString(blob).text()));
            case SET_LISTPACK -> gatherAll("SADD", listpack(value));
            case HASH -> gatherStrings("HSET", value, 2 * value.readCount());
            case HASH_LISTPACK -> gatherAll("HSET", listpack(value));
            case HASH_TIMED -> timedHash(value);
            case HASH_LISTPACK_TIMED -> packedTimedHash(value);
            case SORTED_SET -> sortedSet(value);
            case SORTED_SET_LISTPACK -> packedSortedSet(value);
            case ARRAY -> array(new ArrayReader(value));
            default -> restore(saved.encoding(), value);
        }
        emitGathered();
        if (saved.deadline() != SavedKey.NONE) {
            emit("PEXPIREAT", key, List.of(number(saved.deadline())));
        }
        flush(FileBytes.CHUNK_BYTES);
    }

    private void list(RdbReader value) throws IOException {
        for (long nodes = value.readCount(); nodes > 0; nodes--) {
            if (value.readLength() == BARE_LIST_NODE) {
                gatherStrings("RPUSH", value, 1);
            } else {
                gatherAll("RPUSH", listpack(value));
            }
        }
    }

    private void timedHash(RdbReader value) throws IOException {
        long origin = value.readLittleEndian(Long.BYTES) - 1;
        for (long fields = value.readCount(); fields > 0; fields--) {
            long offset = value.readLength();
            timedField(Slice.of(value.readString()), Slice.of(value.readString()), offset == 0 ? 0 : origin + offset);
        }
    }

    private void packedTimedHash(RdbReader value) throws IOException {
        value.readLittleEndian(Long.BYTES);
        listpack(value).readInto(items);
        for (int i = 0; i < items.size(); i += 3) {
            timedField(item(i), item(i + 1), items.number(i + 2));
        }
    }

    private void timedField(Slice field, Slice text, long deadline) throws IOException {
        emit("HSET", key, List.of(field, text));
        if (deadline != 0) {
            emit("HPEXPIREAT", key, List.of(number(deadline), Slice.of("FIELDS"), number(1), field));
        }
        flush(FileBytes.CHUNK_BYTES);
    }

    private void sortedSet(RdbReader value) throws IOException {
        for (long members = value.readCount(); members > 0; members--) {
            Slice member = Slice.of(value.readString());
            byte[] score = new byte[Doubles.MAX_LENGTH];
            int length = Doubles.write(Double.longBitsToDouble(value.readLittleEndian(Long.BYTES)), score, 0);
            gather("ZADD", new Slice().wrap(score, 0, length));
            gather("ZADD", member);
        }
    }

    private void packedSortedSet(RdbReader value) throws IOException {
        listpack(value).readInto(items);
        for (int i = 0; i < items.size(); i += 2) {
            gather("ZADD", item(i + 1));
            gather("ZADD", item(i));
        }
    }

    private void array(ArrayReader elements) throws IOException {
        while (elements.left() > 0) {
            gather("ARMSET", Slice.of(Long.toUnsignedString(elements.readIndex())));
            gather("ARMSET", elements.readElement(element).text().copy());
        }
        emitGathered();
        if (elements.nextInsert() != 0) {
            emit("ARSEEK", key, List.of(Slice.of(Long.toUnsignedString(elements.nextInsert()))));
        }
    }

    private void restore(Encoding encoding, RdbReader value) throws IOException {
        long start = value.offset();
        ValueSkipper.skip(encoding, value);
        if (value.offset() - start > Integer.MAX_VALUE / 2) {
            throw new IOException("a value of more than 1 GB needs aof-use-rdb-preamble yes");
        }
        RdbWriter payload = new RdbWriter(false);
        payload.writeByte(encoding.code());
        payload.writeRaw(Slice.of(FileBytes.read(snapshot, start, value.offset())));
        emit("RESTORE", key, List.of(number(0), Dump.seal(payload, encoding.writtenVersion())));
    }

    private Blob listpack(RdbReader value) throws IOException {
        return new Listpack(value.readString(blob).text());
    }

    private Slice item(int index) {
        return items.text(index, element.scratch()).copy();
    }

    private void gatherAll(String command, Blob elements) throws IOException {
        elements.readInto(items);
        for (int i = 0; i < items.size(); i++) {
            gather(command, item(i));
        }
    }

    private void gatherStrings(String command, RdbReader value, long count) throws IOException {
        for (long left = count; left > 0; left--) {
            gather(command, Slice.of(value.readString()));
        }
    }

    /** A command ends only after an even number of words, which keeps pairs together. */
    private void gather(String command, Slice word) throws IOException {
        verb = command;
        gathered.add(word);
        gatheredBytes += word.length();
        if (gathered.size() % 2 == 0 && (gathered.size() == WORDS_PER_COMMAND || gatheredBytes > BYTES_PER_COMMAND)) {
            emitGathered();
            flush(FileBytes.CHUNK_BYTES);
        }
    }

    private void emitGathered() {
        if (!gathered.isEmpty()) {
            emit(verb, key, gathered);
            gathered.clear();
            gatheredBytes = 0;
        }
    }

    private void emit(String command, Slice first, List<Slice> rest) {
        output.array(2L + rest.size());
        output.bulk(command);
        output.bulk(first);
        rest.forEach(output::bulk);
    }

    private void flush(int fromBytes) throws IOException {
        if (output.hasOverflowed()) {
            throw new IOException("a command does not fit in the Java heap; use aof-use-rdb-preamble yes");
        }
        Slice bytes = output.view(new Slice());
        if (bytes.length() >= fromBytes) {
            target.write(bytes.array(), bytes.offset(), bytes.length());
            output.reset();
        }
    }

    private static Slice number(long value) {
        return Slice.of(Long.toString(value));
    }
}
