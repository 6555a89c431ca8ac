package dev.cinnabar.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.lua.exec.Loader;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever the input, the only failure is a Lua error. */
class FuzzTest {
    private static final long SEED = 20_270_104;

    private final Random random = new Random(SEED);
    private final Loader loader = Tier.INTERPRETED.open();

    @Test
    void mutatedPrograms() throws IOException {
        loader.lua().setHook(() -> {
            throw LuaError.uncatchable(LuaString.of("long enough"));
        });
        List<String> sources =
                CasesTest.cases().stream().map(CasesTest.Case::source).toList();
        fuzz("return assert(loadstring(...))()", sources);
    }

    @Test
    void mutatedJson() {
        fuzz(
                "return cjson.encode(cjson.decode((...)))",
                List.of("{\"a\":[1,-2.5e3,null,true],\"b\":{\"c\":\"\\u00e9\\ud83d\\ude00\\n\"}}", "[0x1p3,nan,\"\"]"));
    }

    @Test
    void mutatedMessagePack() {
        Object sample = Tier.run(loader, "return cmsgpack.pack({1, -300, 2^40, 0.1, {a = ('x'):rep(40)}}, 1.5)");
        fuzz("return cmsgpack.pack(cmsgpack.unpack((...)))", List.of(sample.toString()));
    }

    @Test
    void mutatedFormatsAndPatterns() {
        fuzz("return struct.unpack(..., ('\\2ab\\0'):rep(20))", List.of(">!4bBc0i3<sxdc2", "Lc0 hHf"));
        fuzz("return struct.pack(..., 1, 2, 3, 4, 5, 6, 7, 8)", List.of(">!4bBc0i3<sxd"));
        fuzz("return string.format(..., 1, -2.5, 1e300, 0, 5)", List.of("%-5d %+.3f %#10.4g %q %05x"));
        fuzz("return ('a(b)c 12 aa'):gsub(..., '%1')", List.of("^(%a+)%b()[^%d-z]*()", "%f[%w](.)%1?.-$"));
    }

    private void fuzz(String source, List<String> samples) {
        LuaFunction subject = loader.load(LuaString.of(source).bytes(), "=fuzz");
        int accepted = 0;
        for (int round = 0; round < 10_000; round++) {
            String input = mutate(samples.get(random.nextInt(samples.size())));
            try {
                loader.lua().run(subject, LuaString.of(input));
                accepted++;
            } catch (LuaError refused) {
                assertThat(loader.lua().depth()).isZero();
            } catch (RuntimeException bug) {
                throw new AssertionError("seed " + SEED + ", input: " + input, bug);
            }
        }
        assertThat(accepted).as("inputs accepted by %s", source).isBetween(100, 9_900);
    }

    private String mutate(String sample) {
        StringBuilder text = new StringBuilder(sample);
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            switch (random.nextInt(4)) {
                case 0 -> text.setCharAt(at, (char) random.nextInt(256));
                case 1 -> text.insert(at, sample.charAt(random.nextInt(sample.length())));
                case 2 -> text.delete(at, at + 1 + random.nextInt(4));
                default -> text.setLength(at);
            }
        }
        return text.toString();
    }

    @Test
    void aTableActsLikeAMap() {
        LuaTable table = new LuaTable();
        Map<Object, Object> model = new HashMap<>();
        for (int round = 0; round < 20_000; round++) {
            int n = random.nextInt(200);
            Object key = List.of((double) n, n + 0.5, LuaString.of("k" + n)).get(random.nextInt(3));
            Object value = random.nextInt(10) < round / 2000 ? null : (Object) (double) round;
            table.put(key, value);
            model.compute(key, (k, old) -> value);
            int border = table.length();
            assertThat((border == 0 || table.get(border) != null) && table.get(border + 1) == null)
                    .as("border, seed %s", SEED)
                    .isTrue();
            if (round % 100 == 0) {
                Map<Object, Object> entries = new HashMap<>();
                for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
                    entries.put(table.keyAt(at), table.get(table.keyAt(at)));
                }
                assertThat(entries).as("seed %s", SEED).isEqualTo(model);
            }
        }
    }

    @Test
    void shortcutsForNumbersAreExact() {
        MathContext digits = new MathContext(NumberFormat.DEFAULT_PRECISION, RoundingMode.HALF_EVEN);
        for (int round = 0; round < 20_000; round++) {
            BigDecimal decimal = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(8));
            double number = NumberScanner.parse(LuaString.of(decimal.toPlainString()));
            assertThat(number).isEqualTo(decimal.doubleValue());
            assertThat(new BigDecimal(NumberFormat.toString(number)))
                    .isEqualByComparingTo(new BigDecimal(number, digits));
        }
    }
}
