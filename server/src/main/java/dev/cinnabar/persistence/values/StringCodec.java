package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.ValueWriter.BYTES_PER_UNIT;
import static dev.cinnabar.persistence.values.ValueWriter.PIECE_BYTES;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Payload;
import java.io.IOException;

/** A string. A long one goes out in pieces, and so uncompressed: its compressed length would have to come first. */
final class StringCodec implements Encoder, Decoder {
    private final Memory memory;
    private final Item text = Blob.newHolder();
    private int written;

    StringCodec(Tools tools) {
        memory = tools.memory();
    }

    @Override
    public Encoding begin(Entry value) {
        written = 0;
        return Encoding.STRING;
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        if (value.length() > PIECE_BYTES) {
            output.writeLength(value.length());
        }
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        do {
            int length = Math.min(value.length() - written, PIECE_BYTES);
            if (value.kind() == Kind.STRING_INTEGER) {
                output.bulk(memory.getSigned(value.address(), length));
            } else if (length == value.length()) {
                output.bulk(memory, value.address(), length);
            } else {
                output.writeRaw(memory, value.address() + written, length);
            }
            written += length;
            budget.spend(1 + length / BYTES_PER_UNIT);
        } while (written < value.length() && !budget.isSpent());
        return written == value.length();
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        if (input.readString(text).isNumber()) {
            target.resize(Memory.signedWidth(text.number()));
            memory.putSigned(target.address(), target.length(), text.number());
            return Kind.STRING_INTEGER;
        }
        if (text.length() > 0) {
            target.resize(text.length());
            memory.write(target.address(), text.text());
        }
        text.text().clear();
        return Kind.STRING_SHORT;
    }

    @Override
    public void release() {}
}
