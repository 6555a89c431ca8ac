package dev.cinnabar.rdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RdbCodingTest {
    private static final long SEED = 64;

    private final Random random = new Random(SEED);

    @Test
    void checksumHasItsStandardCheckValue() {
        assertThat(Crc64.of(Slice.of("123456789"))).isEqualTo(0xe9c6d914c4b8d9caL);
        assertThat(Crc64.withZeros(0xe9c6d914c4b8d9caL, 1234))
                .isEqualTo(Crc64.of(Slice.of("123456789" + "\0".repeat(1234))));
    }

    @Test
    void checksumOfALongTextIsThatOfItsBytesOneByOne() {
        byte[] text = new byte[100_003];
        random.nextBytes(text);
        Crc64 byBytes = new Crc64();
        for (int i = 0; i < text.length; i++) {
            byBytes.update(text, i, 1);
            if (i < 200) {
                assertThat(Crc64.of(new Slice().wrap(text, 0, i + 1))).isEqualTo(byBytes.getValue());
            }
        }
        assertThat(Crc64.of(Slice.of(text))).isEqualTo(byBytes.getValue());
    }

    @Test
    void compressionResumesAfterARunOfStringsThatDefeatedIt() {
        RdbWriter writer = new RdbWriter(true);
        byte[] noise = new byte[100];
        for (int i = 0; i < 1000; i++) {
            random.nextBytes(noise);
            writer.writeString(Slice.of(noise));
        }
        writer.clear();
        for (int i = 0; i < 1000; i++) {
            writer.writeString(Slice.of("a".repeat(100)));
        }
        assertThat(writer.size()).isLessThan(20_000);
    }

    @Test
    void compressedTextComesBackAndDamageIsOnlyRefused() throws IOException {
        Lzf compressor = new Lzf();
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            Slice text = repetitiveText(21 + random.nextInt(1 << random.nextInt(1, 15)));
            Slice result = compressor.compress(text);
            assertThat(result).as("round %d", round).isEqualTo(new Lzf().compress(text));
            if (result != null) {
                Slice compressed = result.copy();
                assertThat(Lzf.expand(compressed, text.length(), new Scratch()))
                        .as("round %d", round)
                        .isEqualTo(text);
                compressed.array()[random.nextInt(compressed.length())] = (byte) random.nextInt();
                try {
                    Lzf.expand(compressed, text.length(), new Scratch());
                } catch (RdbException _) {
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(300);
    }

    /** It starts in the middle of its array and ends with it. */
    private Slice repetitiveText(int length) {
        byte[] bytes = new byte[length + 9];
        random.nextBytes(bytes);
        for (int at = 1; at < bytes.length; at += random.nextInt(1 << random.nextInt(7))) {
            int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(15)));
            for (int end = Math.min(bytes.length, at + random.nextInt(2 << random.nextInt(9))); at < end; at++) {
                bytes[at] = bytes[at - distance];
            }
        }
        return new Slice().wrap(bytes, 9, length);
    }

    @Test
    void lengthsAndStringsSurviveTheTrip() throws IOException {
        List<Long> lengths = List.of(0L, 63L, 64L, 16_383L, 16_384L, 0xffff_ffffL, 1L << 32, -1L);
        List<Slice> strings = new ArrayList<>();
        for (String text : "0 -128 128 -32769 2147483647 2147483648 007 -0 +1 a".split(" ", -1)) {
            strings.add(Slice.of(text));
        }
        byte[] partlyRandom = new byte[200_000];
        random.nextBytes(partlyRandom);
        strings.add(Slice.of(partlyRandom.clone()));
        Arrays.fill(partlyRandom, 70_000, 200_000, (byte) 7);
        strings.addAll(List.of(Slice.of(""), Slice.of("ab".repeat(50)), Slice.of(partlyRandom)));

        RdbWriter writer = new RdbWriter(true);
        lengths.forEach(writer::writeLength);
        strings.forEach(writer::writeString);
        byte[] payload = Dump.seal(writer, Rdb.OLDEST_WRITTEN_VERSION).toByteArray();
        assertThat(payload.length).isLessThan(280_000);
        RdbReader reader = Dump.open(Slice.of(payload)).content();
        for (long length : lengths) {
            assertThat(reader.readLength()).isEqualTo(length);
        }
        for (Slice string : strings) {
            assertThat(reader.readString()).isEqualTo(string.toByteArray());
        }
        assertThat(reader.nextOpcode()).isEqualTo(-1);

        payload[5]++;
        assertThatThrownBy(() -> Dump.open(Slice.of(payload))).hasMessageContaining("checksum are wrong");
        assertThatThrownBy(() -> Dump.open(Dump.seal(new RdbWriter(true), 15))).hasMessageContaining("version");
    }

    @Test
    void damageGivesOnlyAnIoException() {
        RdbWriter writer = new RdbWriter(true);
        writer.writeString(Slice.of("one two three ".repeat(30)));
        byte[] sound = writer.contents().toByteArray();
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = sound.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                new RdbReader(new ByteArrayInputStream(bytes), bytes.length, false, SnapshotReader.newBuffer())
                        .readString();
            } catch (IOException damaged) {
                refused++;
            }
        }
        assertThat(refused).as("seed %s", SEED).isPositive();
    }
}
