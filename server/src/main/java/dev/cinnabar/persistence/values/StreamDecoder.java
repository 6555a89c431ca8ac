package dev.cinnabar.persistence.values;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.stream.Consumers;
import dev.cinnabar.structures.stream.Group;
import dev.cinnabar.structures.stream.PendingList;
import dev.cinnabar.structures.stream.Producers;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;
import java.io.IOException;
import java.time.InstantSource;

/** Reads every revision of the layout that {@link StreamEncoder} describes, and refuses one that contradicts itself. */
final class StreamDecoder implements Decoder {
    private final Config config;
    private final InstantSource clock;
    private final Stream stream;
    private final StreamNodeReader nodes = new StreamNodeReader();
    private final StreamId id = new StreamId();
    private final Item name = new Item();
    private final Item message = new Item();
    private Encoding revision = Encoding.STREAM_1;

    StreamDecoder(Tools tools) {
        config = tools.config();
        clock = tools.clock();
        stream = new Stream(tools.allocator(), tools.newTable());
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        revision = encoding;
        target.resize(Stream.ROOT_BYTES);
        stream.create(target.address());
        for (long left = input.readCount(); left > 0; left--) {
            nodes.read(input, stream);
        }
        readCounters(input);
        for (long left = input.readCount(); left > 0; left--) {
            readGroup(input);
        }
        if (revision.includes(Encoding.STREAM_4)) {
            readProducers(input, stream.producers());
        } else {
            stream.producers()
                    .configure(config.get(Settings.STREAM_IDMP_DURATION), config.get(Settings.STREAM_IDMP_MAXSIZE));
        }
        return Kind.STREAM;
    }

    private void readCounters(RdbReader input) throws IOException {
        require(input.readLength() == stream.length(), "a stream misstates its length");
        require(!readId(input).isBefore(stream.lastId()), "a stream has entries beyond its last ID");
        stream.setLastId(id);
        if (revision.includes(Encoding.STREAM_2)) {
            readId(input); // The first ID, which the entries tell.
            stream.setMaxDeletedId(readId(input));
            stream.setEntriesAdded(input.readLength());
            require(stream.entriesAdded() >= stream.length(), "a stream has more entries than were ever added");
        }
    }

    private void readGroup(RdbReader input) throws IOException {
        require(stream.groups().find(input.readString(name).text()) == null, "a stream has a group twice");
        Group group = stream.groups().add(name.text());
        readId(input);
        long entriesRead = revision.includes(Encoding.STREAM_2)
                ? input.readLength()
                : stream.entriesAdded() == 0 ? 0 : stream.entriesUpTo(id);
        require(entriesRead >= Group.UNKNOWN, "a group has read a negative number of entries");
        group.moveTo(id, entriesRead);
        PendingList pending = group.pending();
        for (long left = input.readCount(); left > 0; left--) {
            require(pending.find(readRawId(input)) == NULL, "a group has a pending entry twice");
            pending.restore(id, input.readLittleEndian(Long.BYTES), input.readLength());
        }
        for (long left = input.readCount(); left > 0; left--) {
            readConsumer(input, group.consumers(), pending);
        }
        readReleased(input, pending);
        pending.finishRestoring();
    }

    private void readConsumer(RdbReader input, Consumers consumers, PendingList pending) throws IOException {
        require(consumers.find(input.readString(name).text()) == NULL, "a group has a consumer twice");
        long seen = input.readLittleEndian(Long.BYTES);
        long consumer = consumers.add(name.text(), seen);
        consumers.setActiveTime(
                consumer, revision.includes(Encoding.STREAM_3) ? input.readLittleEndian(Long.BYTES) : seen);
        for (long left = input.readCount(); left > 0; left--) {
            pending.restoreOwner(readUnowned(input, pending), consumer);
        }
    }

    /** Each goes to the back of the queue. So the first ends up in front only if none was named twice. */
    private void readReleased(RdbReader input, PendingList pending) throws IOException {
        long count = revision.includes(Encoding.STREAM_5) ? input.readCount() : 0;
        require(count == pending.releasedCount(), "a pending entry has no consumer, yet was not released");
        long first = NULL;
        for (long i = 0; i < count; i++) {
            long entry = readUnowned(input, pending);
            first = i == 0 ? entry : first;
            pending.release(entry);
        }
        require(count == 0 || pending.idlest() == first, "a pending entry was released twice");
    }

    private long readUnowned(RdbReader input, PendingList pending) throws IOException {
        long entry = pending.find(readRawId(input));
        require(entry != NULL, "a group lacks an entry that it names as pending");
        require(pending.owner(entry) == PendingList.NOBODY, "a pending entry has two owners");
        return entry;
    }

    private void readProducers(RdbReader input, Producers producers) throws IOException {
        long seconds = input.readLength();
        long most = input.readLength();
        require(
                seconds >= 1
                        && seconds <= Producers.LONGEST_DURATION_SECONDS
                        && most >= 1
                        && most <= Producers.LARGEST_MAX_SIZE,
                "a stream's settings for idempotence are out of range");
        producers.configure((int) seconds, (int) most);
        long now = clock.millis();
        for (long left = input.readCount(); left > 0; left--) {
            Slice producer = input.readString(name).text();
            for (long receipts = input.readCount(); receipts > 0; receipts--) {
                require(
                        producers.find(producer, input.readString(message).text()) == null,
                        "a producer has a message twice");
                producers.restore(producer, message.text(), readId(input), now);
            }
        }
        producers.finishRestoring(input.readLength(), input.readLength());
    }

    private StreamId readId(RdbReader input) throws IOException {
        return id.set(input.readLength(), input.readLength());
    }

    private StreamId readRawId(RdbReader input) throws IOException {
        return id.set(input.readBigEndian(Long.BYTES), input.readBigEndian(Long.BYTES));
    }

    @Override
    public void release() {
        stream.release(Budget.unlimited());
    }
}
