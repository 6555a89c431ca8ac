package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Prefetcher;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Table;
import java.io.IOException;
import java.util.stream.Stream;

/** A few elements of a large value that have been read and not yet added, so that they share cache misses or moves. */
final class Arrivals {
    static final int MOST = 16;

    /** A count is only a claim, so no more than this is reserved for it. */
    private static final long MOST_RESERVED = 1 << 24;

    /** The Java heap holds only one longer element at a time. */
    private static final int LONG_BYTES = 1 << 16;

    final Item[] names = items();
    final Item[] values = items();
    final long[] numbers = new long[MOST];

    /** Does something with the element at one place of the arrays. */
    interface Step {
        void take(int place) throws IOException;
    }

    private final Table table;
    private final Prefetcher lines;

    Arrivals(Tools tools) {
        table = tools.newTable();
        lines = new Prefetcher(tools.memory());
    }

    /** Reads and adds so many elements. If {@code isTable}, the payload starts with an empty table. */
    void fill(Payload target, boolean isTable, long count, Step reader, Step adder) throws IOException {
        if (isTable) {
            table.reserve(target.address(), Math.min(count, MOST_RESERVED));
        }
        for (long left = count; left > 0; ) {
            int batch = read(left, reader);
            for (int place = 0; isTable && place < batch; place++) {
                table.loadAheadToAdd(target.address(), table.hash(names[place].text()), lines);
            }
            lines.load();
            for (int place = 0; place < batch; place++) {
                adder.take(place);
            }
            letGo(batch);
            left -= batch;
        }
    }

    /** Reads at least one of the elements that are left, and returns how many. */
    int read(long left, Step reader) throws IOException {
        int batch = 0;
        do {
            reader.take(batch++);
        } while (batch < Math.min(left, MOST) && !isLong(batch - 1));
        return batch;
    }

    /** Follows the adding of a batch. */
    void letGo(int batch) {
        if (isLong(batch - 1)) {
            names[batch - 1] = new Item();
            values[batch - 1] = new Item();
        }
    }

    private boolean isLong(int place) {
        return isLong(names[place]) || isLong(values[place]);
    }

    private static boolean isLong(Item item) {
        return item.hasText() && item.length() > LONG_BYTES;
    }

    private static Item[] items() {
        return Stream.generate(Item::new).limit(MOST).toArray(Item[]::new);
    }
}
