package dev.cinnabar.app.proxy.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PlacementTest {
    private record Server(String name, int weight) implements Placement.Member {}

    private static final List<Server> SERVERS = List.of(new Server("aa", 1), new Server("c", 3), new Server("b", 2));

    private static Placement placement(Distribution distribution, List<Server> servers) {
        return new Placement(new Scheme(Hash.MURMUR, "{}", distribution, false), servers);
    }

    private static List<Integer> places(Placement placement, String pattern) {
        return IntStream.range(0, 500)
                .mapToObj(number -> placement.serverOf(Slice.of(pattern.replace("#", "" + number))))
                .toList();
    }

    private static long hash(Hash hash, boolean unsigned, String key) {
        byte[] padded = ("<" + key + ">").getBytes(UTF_8);
        return Integer.toUnsignedLong(new Hashes(hash, unsigned).of(padded, 1, padded.length - 1));
    }

    /** The figures are from twemproxy's functions, compiled with a signed and with an unsigned {@code char}. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            ONE_AT_A_TIME, 2297466611, 2725236886, 1126337625
            MD5, 3195025439, 2322722026, 2322722026
            CRC16, 3662830516, 3300017242, 3300017242
            CRC32, 10542, 16178, 16178
            CRC32A, 2838417488, 1060263774, 1060263774
            FNV1_64, 473199127, 3982995621, 3779878053
            FNV1A_64, 1488911807, 2367023097, 1656410105
            FNV1_32, 67176023, 2394765413, 1068722789
            FNV1A_32, 280767167, 4000934393, 2182573049
            HSIEH, 3738850110, 3849908694, 3849908694
            MURMUR, 4142305122, 704237619, 704237619
            JENKINS, 1442444624, 3728458981, 3728458981
            """)
    void hashesAsTwemproxy(Hash hash, long ascii, long signed, long unsigned) {
        assertThat(hash(hash, false, "apple")).isEqualTo(ascii);
        assertThat(hash(hash, false, "user:zoë:7:名前é")).isEqualTo(signed);
        assertThat(hash(hash, true, "user:zoë:7:名前é")).isEqualTo(unsigned);
    }

    @Test
    void arcsAgreeWithASortedMap() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            long bound = 1L << (1 + seed % 32);
            TreeMap<Long, Integer> model = new TreeMap<>();
            long[] points = new long[1 + random.nextInt(300)];
            for (int owner = 0; owner < points.length; owner++) {
                long point = random.nextLong(bound);
                model.putIfAbsent(point, owner);
                points[owner] = Arcs.arc((int) point, owner);
            }
            Arcs arcs = new Arcs(points, bound - 1);
            for (long point : model.keySet()) {
                for (long number : new long[] {0, point, Math.min(point + 1, bound - 1), bound - 1}) {
                    var arc = number > model.lastKey() ? model.firstEntry() : model.ceilingEntry(number);
                    assertThat(arcs.ownerOf((int) number)).as("seed %d", seed).isEqualTo(arc.getValue());
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"KETAMA", "MODULA"})
    void anEjectedServerIsAsIfUnlisted(Distribution distribution) {
        Scheme scheme = new Scheme(Hash.MURMUR, "{}", distribution, false);
        assertThat(places(new Placement(scheme, SERVERS, index -> index < 2), "key#"))
                .isEqualTo(places(placement(distribution, SERVERS.subList(0, 2)), "key#"));
        assertThat(places(new Placement(scheme, SERVERS, _ -> false), "key#")).containsOnly(Placement.NOWHERE);
    }

    @Test
    void hashesTheFirstTagUnlessItIsEmpty() {
        Placement placement = placement(Distribution.KETAMA, SERVERS);
        assertThat(places(placement, "a{#}b{c}")).isEqualTo(places(placement, "#"));
        assertThat(places(placement, "{}{a}#")).containsOnly(0, 1, 2);
        assertThat(places(placement, "}a{#")).containsOnly(0, 1, 2).isNotEqualTo(places(placement, "#"));
    }

    @Test
    void randomSpreadsOneKeyOverAllServers() {
        assertThat(places(placement(Distribution.RANDOM, SERVERS), "key")).containsOnly(0, 1, 2);
    }

    @Test
    void aHugeWeightTakesNoMemory() {
        List<Server> servers = List.of(new Server("a", 1 << 30), new Server("b", (1 << 30) - 1));
        assertThat(places(placement(Distribution.MODULA, servers), "#")).containsOnly(0, 1);
    }
}
