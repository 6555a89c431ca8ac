package dev.cinnabar.bytes;

import java.util.HexFormat;
import java.util.random.RandomGenerator;

/** The names of runs, streams, nodes, sentinels and moves: forty hexadecimal digits. */
public final class RandomIds {
    public static final int LENGTH = 40;

    private RandomIds() {}

    public static String next(RandomGenerator random) {
        byte[] bytes = new byte[LENGTH / 2];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
