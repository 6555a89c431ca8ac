package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class ArrayPoolTest {
    @Test
    void aNewArrayIsLongEnoughAndWastesAQuarterAtMost() {
        IntStream.rangeClosed(13, 24)
                .flatMap(shift -> IntStream.of(1 << shift, (1 << shift) + 1, 5 << (shift - 2), (2 << shift) - 1))
                .forEach(length ->
                        assertThat(new ArrayPool().borrow(length).length).isBetween(length, length + length / 4));
    }

    @Test
    void aSpareServesDownToHalfItsLengthUntilNobodyWantsIt() {
        ArrayPool pool = new ArrayPool();
        byte[] spare = pool.borrow(100_000);
        pool.giveBack(spare);
        assertThat(pool.borrow(40_000)).isNotSameAs(spare);
        assertThat(pool.borrow(60_000)).isSameAs(spare);
        pool.giveBack(spare);
        IntStream.range(0, 1000).forEach(_ -> pool.trim());
        assertThat(pool.borrow(100_000)).isNotSameAs(spare);
    }

    @Test
    void aFewSparesOutlastALullButManyDoNot() {
        for (int count : new int[] {1, 3}) {
            ArrayPool pool = new ArrayPool();
            List<byte[]> spares =
                    Stream.generate(() -> pool.borrow(1 << 24)).limit(count).toList();
            spares.forEach(pool::giveBack);
            pool.trim();
            pool.trim();
            assertThat(spares.contains(pool.borrow(1 << 24))).isEqualTo(count == 1);
        }
    }
}
