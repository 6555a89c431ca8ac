package dev.cinnabar.persistence.values;

import static dev.cinnabar.persistence.values.ValueWriter.charge;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.rdb.ArrayForms;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.Reals;
import dev.cinnabar.structures.array.SparseArray;
import java.io.IOException;

/** An array is written element by element, in the form that {@link ArrayReader} describes. */
final class ArrayCodec implements Encoder, Decoder {
    /** Redis writes larger integers as text. */
    private static final long INTEGER_BOUND = 1L << 61;

    private final Config config;
    private final SparseArray array;
    private final Arrivals arrivals;
    private long nextIndex;

    ArrayCodec(Tools tools, Arrivals arrivals) {
        this.arrivals = arrivals;
        config = tools.config();
        array = new SparseArray(tools.allocator());
    }

    @Override
    public Encoding begin(Entry value) {
        nextIndex = 0;
        return Encoding.ARRAY;
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        output.writeLength(array.open(value).count());
        output.writeLength(array.nextInsert() == 0 ? 0 : 1);
        if (array.nextInsert() != 0) {
            output.writeLength(array.nextInsert() - 1);
        }
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        ArrayCursor cursor = array.open(value).walk(nextIndex, SparseArray.LAST_INDEX);
        boolean more = cursor.next();
        for (boolean first = true; more && (first || !budget.isSpent()); first = false) {
            int before = output.size();
            output.writeLength(cursor.index());
            write(cursor.item(), output);
            charge(budget, 1, output, before);
            more = cursor.next();
        }
        nextIndex = cursor.index();
        return !more;
    }

    private static void write(Item item, RdbWriter output) {
        if (!item.hasText() && item.number() >= -INTEGER_BOUND && item.number() < INTEGER_BOUND) {
            output.writeLength(ArrayForms.INTEGER);
            output.writeLittleEndian(item.number(), Long.BYTES);
            return;
        }
        double real = Reals.parse(item.text());
        if (Double.isNaN(real)) {
            output.writeLength(item.length() <= ArrayForms.LONGEST_SHORT ? ArrayForms.SHORT_TEXT : ArrayForms.TEXT);
            output.writeString(item.text());
        } else {
            output.writeLength(ArrayForms.REAL);
            output.writeLittleEndian(Double.doubleToRawLongBits(real), Long.BYTES);
        }
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        array.create(target, config.get(Settings.ARRAYS.sliceSize));
        ArrayReader elements = new ArrayReader(input);
        array.setNextInsert(elements.nextInsert());
        Arrivals.Step reader = place -> {
            arrivals.numbers[place] = elements.readIndex();
            elements.readElement(arrivals.values[place]);
        };
        while (elements.left() > 0) {
            int batch = arrivals.read(elements.left(), reader);
            array.setAll(arrivals.numbers, arrivals.values, batch);
            arrivals.letGo(batch);
        }
        return Kind.ARRAY;
    }

    @Override
    public void release() {
        array.release(Budget.unlimited());
    }
}
