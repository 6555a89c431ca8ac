package dev.cinnabar.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Feeds the same random numbers and patterns to our parsers and to Redis. */
@Tag("peer")
class TextBesideRedisTest {
    @AutoClose
    private final RealRedis server = RealRedis.start();

    @AutoClose
    private final RespClient redis = server.connect();

    private final Random random = new Random(1);

    @Test
    void scores() {
        List<String> numbers = Stream.generate(this::number).limit(300_000).toList();
        for (String number : numbers) {
            redis.queue("DEL", "z");
            redis.queue("ZINCRBY", "z", number, "m");
        }
        for (String number : numbers) {
            redis.read();
            Reply reply = redis.read();
            assertThat(Doubles.toString(Doubles.parse(Slice.of(number))))
                    .as(number)
                    .isEqualTo(reply.isError() ? "nan" : reply.text());
        }
    }

    @Test
    void extendedSums() {
        List<String> numbers = Stream.generate(this::number).limit(100_000).toList();
        for (int i = 1; i < numbers.size(); i++) {
            redis.queue("SET", "n", numbers.get(i - 1));
            redis.queue("INCRBYFLOAT", "n", numbers.get(i));
        }
        for (int i = 1; i < numbers.size(); i++) {
            redis.read();
            assertThat(sum(numbers.get(i - 1), numbers.get(i)))
                    .as("%s + %s", numbers.get(i - 1), numbers.get(i))
                    .isEqualTo(redis.read().text());
        }
    }

    @Test
    void patterns() {
        String alphabet = "ab*?[]^-\\\u00e9";
        List<String> names =
                Stream.generate(() -> text(alphabet, 4)).distinct().limit(300).toList();
        names.forEach(name -> redis.call("SET", name, ""));
        for (int round = 0; round < 20_000; round++) {
            Slice pattern = Slice.of(text(alphabet, 7));
            assertThat(names.stream()
                            .filter(name -> Glob.selects(pattern, Slice.of(name)))
                            .sorted()
                            .toList())
                    .as("%s", pattern)
                    .isEqualTo(redis.call("KEYS", pattern).texts().stream()
                            .sorted()
                            .toList());
        }
    }

    private static String sum(String first, String second) {
        LongDouble a = LongDouble.parse(Slice.of(first));
        LongDouble b = LongDouble.parse(Slice.of(second));
        if (a == null || b == null) {
            return "ERR value is not a valid float";
        }
        return a.plus(b).isFinite()
                ? a.plus(b).text(new Scratch()).toString()
                : "ERR increment would produce NaN or Infinity";
    }

    private String number() {
        return switch (random.nextInt(7)) {
            case 0 -> Double.toString(Double.longBitsToDouble(random.nextLong()));
            case 1 -> Double.toString(Math.scalb(1.0, random.nextInt(-1074, 1024)));
            case 2 -> random.nextInt(1000) + "e" + random.nextInt(-30, 30);
            case 3 -> text("0123456789", 20) + "." + text("0123456789", 20);
            case 4 -> "-" + text("0123456789", 5) + "." + text("0123456789", 5);
            case 5 -> Double.toString(random.nextGaussian());
            default -> (random.nextInt(4) == 0 ? "0x" : "") + text("00112359..eep+- fx", 7);
        };
    }

    private String text(String alphabet, int maxLength) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(maxLength + 1), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }
}
