package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.ValueWriter.BYTES_PER_UNIT;
import static dev.cinnabar.persistence.values.ValueWriter.PIECE_BYTES;
import static dev.cinnabar.rdb.ModuleType.END;
import static dev.cinnabar.rdb.ModuleType.STRING;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.ModuleType;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.UnsupportedDataException;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.bloom.BloomDump;
import dev.cinnabar.structures.bloom.BloomFilter;
import java.io.IOException;

/**
 * A Bloom filter is a module's value under a name of our own. Its fields are all strings: the header of a {@link
 * BloomDump}, and then the bits, in pieces that each lie within one layer.
 */
final class BloomCodec implements Encoder, Decoder {
    private static final ModuleType TYPE = new ModuleType("CinnBloom", 1);

    private final Memory memory;
    private final BloomFilter filter;
    private final Item piece = new Item();
    private long written;

    BloomCodec(Tools tools) {
        memory = tools.memory();
        filter = new BloomFilter(tools.allocator());
    }

    @Override
    public Encoding begin(Entry value) {
        written = 0;
        return Encoding.MODULE;
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        output.writeLength(TYPE.id());
        output.writeLength(STRING);
        output.writeString(BloomDump.header(filter.at(value)));
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        long total = filter.at(value).bitBytes();
        do {
            BloomDump.Stretch bits = BloomDump.bitsFrom(filter, written);
            int length = (int) Math.min(bits.length(), PIECE_BYTES);
            output.writeLength(STRING);
            output.bulk(memory, bits.address(), length);
            written += length;
            budget.spend(1 + length / BYTES_PER_UNIT);
        } while (written < total && !budget.isSpent());
        if (written == total) {
            output.writeLength(END);
        }
        return written == total;
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        ModuleType type = ModuleType.of(input.readLength());
        if (!type.equals(TYPE)) {
            throw new UnsupportedDataException("a value of the " + type);
        }
        Slice header = readField(input);
        require(BloomDump.isValidHeader(header), "a Bloom filter's header is impossible");
        long total = BloomDump.bitBytes(header);
        input.requireRoomFor(total);
        BloomDump.initialize(filter.at(target), header);
        for (long done = 0; done < total; ) {
            BloomDump.Stretch room = BloomDump.bitsFrom(filter, done);
            Slice bits = readField(input);
            require(!bits.isEmpty() && bits.length() <= room.length(), "a Bloom filter's bits do not fit its layers");
            memory.write(room.address(), bits);
            done += bits.length();
        }
        require(input.readLength() == END, "a Bloom filter has too many fields");
        return Kind.BLOOM;
    }

    private Slice readField(RdbReader input) throws IOException {
        require(input.readLength() == STRING, "a Bloom filter lacks a field");
        return input.readString(piece).text();
    }

    @Override
    public void release() {
        filter.free();
    }
}
