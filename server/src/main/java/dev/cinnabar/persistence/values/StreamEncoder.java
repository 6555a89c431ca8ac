package dev.cinnabar.persistence.values;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.persistence.values.ValueWriter.charge;
import static dev.cinnabar.structures.stream.PendingList.NOBODY;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.stream.Consumers;
import dev.cinnabar.structures.stream.EntryCursor;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.Producers;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Writes a stream. Each list starts with its count, and a digit names the revision that brought a part.
 *
 * <pre>
 * stream     nodes | length | last ID | first ID (2) | greatest deleted (2) | ever added (2) | groups | producers (4)
 * group      name | last ID | entries read (2) | pending: ID, time, deliveries | consumers | released IDs (5)
 * consumer   name | last seen | last active (3) | pending IDs
 * producers  duration | most per producer | each: name, receipts: message, ID | added | duplicates
 * </pre>
 *
 * <p>Any of these lists may be long, so what remains to be written is kept as a stack of tasks.
 */
final class StreamEncoder implements Encoder {
    /** Writes one thing. It may push further tasks, which then go first. */
    private interface Task {
        void run(RdbWriter output);
    }

    private interface ElementWriter {
        void write(long element, RdbWriter output);
    }

    private final Config config;
    private final Stream stream;
    private final StreamNodeWriter nodes = new StreamNodeWriter();
    private final Deque<Task> tasks = new ArrayDeque<>();
    private final List<Slice> groupNames = new ArrayList<>();
    private final StreamId id = new StreamId();
    private final StreamId zero = new StreamId();
    private Encoding revision = Encoding.STREAM_3;

    StreamEncoder(Tools tools) {
        config = tools.config();
        stream = new Stream(tools.allocator(), tools.newTable());
    }

    @Override
    public Encoding begin(Entry value) {
        revision = isUntouched(stream.open(value.address()).producers()) ? Encoding.STREAM_3 : Encoding.STREAM_4;
        groupNames.clear();
        stream.groups().forEach(group -> {
            groupNames.add(group.name().copy());
            if (group.pending().releasedCount() > 0) {
                revision = Encoding.STREAM_5;
            }
        });
        return revision;
    }

    /** Whether a reader with our settings, or with the default ones, would come to the same state unaided. */
    private boolean isUntouched(Producers producers) {
        return producers.tracked() == 0
                && producers.added() == 0
                && producers.duplicates() == 0
                && isUsual(producers.durationSeconds(), Settings.STREAM_IDMP_DURATION)
                && isUsual(producers.maxSize(), Settings.STREAM_IDMP_MAXSIZE);
    }

    private boolean isUsual(int value, Setting<Integer> setting) {
        return value == config.get(setting) && value == setting.defaultValue();
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        output.writeLength(stream.open(value.address()).occupiedBlockCount());
        tasks.clear();
        inTurn(
                out -> writeNodesAfter(zero, out),
                this::writeCounters,
                each(groupNames.size(), (index, out) -> writeGroup(groupNames.get((int) index), out)),
                this::writeProducers);
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        stream.open(value.address());
        do {
            int before = output.size();
            tasks.pop().run(output);
            charge(budget, 1, output, before);
        } while (!tasks.isEmpty() && !budget.isSpent());
        return tasks.isEmpty();
    }

    private void writeNodesAfter(StreamId reached, RdbWriter output) {
        EntryCursor cursor = stream.cursor();
        if (cursor.after(reached)) {
            nodes.write(cursor, output);
            if (cursor.id().isBefore(stream.lastId())) {
                StreamId last = new StreamId().set(cursor.id());
                tasks.push(out -> writeNodesAfter(last, out));
            }
        }
    }

    private void writeCounters(RdbWriter output) {
        output.writeLength(stream.length());
        writeId(stream.lastId(), output);
        writeId(stream.firstId(), output);
        writeId(stream.maxDeletedId(), output);
        output.writeLength(stream.entriesAdded());
        output.writeLength(groupNames.size());
    }

    private void writeGroup(Slice name, RdbWriter output) {
        Group group = requireNonNull(stream.groups().find(name));
        PendingList pending = group.pending();
        long[] consumers = group.consumers().all();
        output.writeString(name);
        writeId(group.lastId(), output);
        output.writeLength(group.entriesRead());
        output.writeLength(pending.count());
        inTurn(
                chain(pending.positionFrom(NOBODY, zero), pending::nextPosition, (position, out) -> {
                    long entry = pending.pendingAt(position);
                    writeRawId(pending, entry, out);
                    out.writeLittleEndian(pending.deliveryTime(entry), Long.BYTES);
                    out.writeLength(pending.deliveries(entry));
                }),
                out -> out.writeLength(consumers.length),
                each(consumers.length, (index, out) -> writeConsumer(group, consumers[(int) index], out)),
                out -> writeReleased(pending, out));
    }

    private void writeConsumer(Group group, long consumer, RdbWriter output) {
        Consumers consumers = group.consumers();
        PendingList pending = group.pending();
        output.writeString(consumers.name(consumer));
        output.writeLittleEndian(consumers.seenTime(consumer), Long.BYTES);
        output.writeLittleEndian(consumers.activeTime(consumer), Long.BYTES);
        output.writeLength(consumers.pendingCount(consumer));
        tasks.push(chain(
                pending.positionFrom(consumer, zero),
                pending::nextPosition,
                (position, out) -> writeRawId(pending, pending.pendingAt(position), out)));
    }

    private void writeReleased(PendingList pending, RdbWriter output) {
        if (revision.includes(Encoding.STREAM_5)) {
            LongUnaryOperator ifReleased = entry -> entry != NULL && pending.owner(entry) == NOBODY ? entry : NULL;
            output.writeLength(pending.releasedCount());
            tasks.push(chain(
                    ifReleased.applyAsLong(pending.idlest()),
                    ifReleased.compose(pending::lessIdle),
                    (entry, out) -> writeRawId(pending, entry, out)));
        }
    }

    private void writeProducers(RdbWriter output) {
        if (revision.includes(Encoding.STREAM_4)) {
            Producers producers = stream.producers();
            long[] all = producers.all();
            output.writeLength(producers.durationSeconds());
            output.writeLength(producers.maxSize());
            output.writeLength(all.length);
            inTurn(each(all.length, (index, out) -> writeProducer(producers, all[(int) index], out)), out -> {
                out.writeLength(producers.added());
                out.writeLength(producers.duplicates());
            });
        }
    }

    private void writeProducer(Producers producers, long producer, RdbWriter output) {
        output.writeString(producers.name(producer));
        output.writeLength(producers.receiptCount(producer));
        tasks.push(chain(producers.oldestReceipt(producer), producers::nextReceipt, (receipt, out) -> {
            out.writeString(producers.message(receipt));
            writeId(producers.id(receipt), out);
        }));
    }

    private static void writeId(StreamId value, RdbWriter output) {
        output.writeLength(value.millis());
        output.writeLength(value.sequence());
    }

    private void writeRawId(PendingList pending, long entry, RdbWriter output) {
        output.writeBigEndian(pending.id(entry, id).millis());
        output.writeBigEndian(id.sequence());
    }

    private void inTurn(Task... parts) {
        for (int i = parts.length - 1; i >= 0; i--) {
            tasks.push(parts[i]);
        }
    }

    private Task each(int count, ElementWriter writer) {
        return walk(0, count, index -> index + 1, writer);
    }

    private Task chain(long first, LongUnaryOperator next, ElementWriter writer) {
        return walk(first, NULL, next, writer);
    }

    private Task walk(long at, long end, LongUnaryOperator next, ElementWriter writer) {
        return output -> {
            if (at != end) {
                tasks.push(walk(next.applyAsLong(at), end, next, writer));
                writer.write(at, output);
            }
        };
    }
}
