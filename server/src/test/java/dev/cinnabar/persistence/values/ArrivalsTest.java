package dev.cinnabar.persistence.values;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Config;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.LoosePayload;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    private static final int LONG_BYTES = 1 << 20;

    @Test
    void addsAllInOrderAndHoldsOneLongElementAtATime() throws IOException {
        Random random = new Random(1);
        List<Integer> lengths = Stream.generate(() -> random.nextInt(100) + (random.nextInt(8) == 0 ? LONG_BYTES : 0))
                .limit(300)
                .toList();
        Iterator<Integer> unread = lengths.iterator();
        List<Integer> added = new ArrayList<>();
        try (CheckedHeap heap = new CheckedHeap()) {
            Tools tools = new Tools(heap.newAllocator(), new KeyHasher(1), Config.defaults(), InstantSource.system());
            Arrivals arrivals = new Arrivals(tools);
            Arrivals.Step reader = place -> arrivals.values[place].of(Slice.of(new byte[unread.next()]));
            arrivals.fill(new LoosePayload(tools.allocator()), false, lengths.size(), reader, place -> {
                added.add(arrivals.values[place].length());
                assertThat(Stream.of(arrivals.values).mapToInt(Item::length).sum())
                        .isLessThan(2 * LONG_BYTES);
            });
        }
        assertThat(added).isEqualTo(lengths);
    }
}
