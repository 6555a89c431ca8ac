package dev.cinnabar.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TapeTest {
    private static final long SEED = 12;

    private final Log log = new Log();

    /** Keeps the bytes, and the arrays that they came in. */
    private static final class Heard implements Feed.Sink {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        final List<byte[]> arrays = new ArrayList<>();

        Heard(Tape tape) {
            tape.sendTo(this);
        }

        @Override
        public void accept(byte[] array, int length) {
            bytes.write(array, 0, length);
            arrays.add(array);
        }

        @Override
        public void caughtUp(long position) {}
    }

    @Test
    void aSharedPieceIsNotReusedWhileAnyTapeHoldsIt() {
        Random random = new Random(SEED);
        List<Tape> tapes = Stream.generate(() -> new Tape(log)).limit(3).toList();
        List<ByteArrayOutputStream> models =
                Stream.generate(ByteArrayOutputStream::new).limit(3).toList();
        for (int step = 0; step < 300; step++) {
            int one = random.nextInt(3);
            int other = (one + 1) % 3;
            switch (random.nextInt(3)) {
                case 0 -> {
                    byte[] bytes = new byte[random.nextInt(400_000)];
                    Arrays.fill(bytes, (byte) step);
                    tapes.get(one).writer().raw(bytes);
                    models.get(one).writeBytes(bytes);
                }
                case 1 -> {
                    tapes.get(one).append(tapes.get(other));
                    models.get(one).writeBytes(models.get(other).toByteArray());
                }
                default -> {
                    tapes.get(one).clear();
                    models.get(one).reset();
                }
            }
            byte[] heard = new Heard(tapes.get(other)).bytes.toByteArray();
            assertThat(Arrays.mismatch(heard, models.get(other).toByteArray()))
                    .as("seed %d, step %d", SEED, step)
                    .isEqualTo(-1);
        }
    }

    @Test
    void aLargeWriteNeedsNoNewArraysTheSecondTime() {
        Tape tape = new Tape(log);
        tape.writer().raw(new byte[1 << 20]);
        List<byte[]> first = new Heard(tape).arrays;
        tape.clear();
        tape.writer().raw(new byte[1 << 20]);
        assertThat(new Heard(tape).arrays).hasSizeGreaterThan(2).allMatch(first::contains);
    }
}
