package dev.cinnabar.persistence.aof;

import static dev.cinnabar.persistence.aof.Servers.commands;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.config.Config;
import dev.cinnabar.persistence.Samples;
import dev.cinnabar.persistence.aof.Manifest.Part;
import dev.cinnabar.persistence.aof.Verdict.Flaw;
import dev.cinnabar.testing.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The readers of manifests and of commands. */
class FormatTest {
    private static final int FUZZ_RUNS = Integer.getInteger("fuzz.runs", 5000);
    private static final List<String> UNITS = List.of(
            text(commands("SELECT 0")),
            "#TS:1700000000\r\n",
            text(commands("SET key \0value\0")),
            text(commands("MULTI", "INCR a", "RPUSH list " + "x".repeat(120), "EXEC")),
            text(commands("DEL key")));
    private static final byte[] FILE = String.join("", UNITS).getBytes(ISO_8859_1);
    private static final Manifest MANIFEST = new Manifest(
            new Part("odd \"name\"\n\u00ff.2.base.rdb", 2),
            List.of(new Part("a.1.base.rdb", 1)),
            List.of(new Part("a.2.incr.aof", 2), new Part("a.7.incr.aof", 7)));

    private final Vocabulary vocabulary =
            new Vocabulary(new CommandTable(Catalog.commands(), List.of(new Config.Rename("del", "", "test"))));

    @Test
    void aCutOrZeroedFileIsSoundUpToItsLastWholeUnit() throws IOException {
        TreeSet<Long> ends = new TreeSet<>(List.of(0L));
        UNITS.forEach(unit -> ends.add(ends.last() + unit.length()));
        for (long length = 0; length <= FILE.length; length++) {
            for (int zeros : new int[] {0, 1, 300_000}) {
                Verdict verdict = verify(Arrays.copyOf(Arrays.copyOf(FILE, (int) length), (int) length + zeros));
                assertThat(verdict.soundBytes()).isEqualTo(ends.floor(length));
                assertThat(verdict.flaw()).isEqualTo(zeros == 0 && ends.contains(length) ? Flaw.NONE : Flaw.CUT);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $120 | $920 | MALFORMED
            $120 | $2000000000 | MALFORMED
            $120 | $119 | MALFORMED
            *2 | *2000000000 | MALFORMED
            #TS | !TS | MALFORMED
            MULTI | RESET | FOREIGN
            INCR | EXEC | FOREIGN
            INCR | NOPE | FOREIGN
            """)
    void damageBeforeTheEndIsNoCut(String sound, String damaged, Flaw flaw) throws IOException {
        assertThat(verify(text(FILE).replace(sound, damaged).getBytes(ISO_8859_1))
                        .flaw())
                .isEqualTo(flaw);
    }

    @Test
    void aCommandMayBeLongerThanTheBuffer() throws IOException {
        Verdict verdict = verify(commands("SET a " + "x".repeat(700_000), "RPUSH b" + " y".repeat(100_000), "DEL a"));
        assertThat(verdict.isSound()).isTrue();
        assertThat(verdict.commands()).isEqualTo(3);
    }

    @Test
    void whatIsLeftOfAnyDamagedFileIsSound() throws IOException {
        for (int seed = 0; seed < FUZZ_RUNS; seed++) {
            byte[] damaged = Samples.damage(FILE, new Random(seed));
            Verdict verdict = verify(damaged);
            Verdict ofRest = verify(Arrays.copyOf(damaged, (int) verdict.soundBytes()));
            assertThat(ofRest.isSound()).as("seed " + seed).isTrue();
            assertThat(ofRest.commands()).as("seed " + seed).isEqualTo(verdict.commands());
        }
    }

    @Test
    void aDamagedManifestIsRefusedOrSurvivesWriting() throws IOException {
        assertThat(Manifest.parse(MANIFEST.text())).isEqualTo(MANIFEST);
        for (int seed = 0; seed < FUZZ_RUNS; seed++) {
            Manifest parsed;
            try {
                parsed = Manifest.parse(text(Samples.damage(MANIFEST.text().getBytes(ISO_8859_1), new Random(seed))));
            } catch (AofException refused) {
                continue;
            }
            assertThat(Manifest.parse(parsed.text())).as("seed " + seed).isEqualTo(parsed);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            file a seq 2 type i;file b seq 2 type i | line 2: Found a non-monotonic
            file a seq 1 type b;file b seq 2 type b | line 2: Found duplicate base
            file ../a seq 1 type b | line 1: File can't be a path
            file a seq 1 type x | Unknown AOF file type
            file a type i | Invalid AOF manifest file format
            file a seq 1 type h | Found an empty AOF manifest
            """)
    void aBadManifestSaysWhy(String lines, String problem) {
        assertThatThrownBy(() -> Manifest.parse(lines.replace(';', '\n'))).hasMessageContaining(problem);
    }

    private Verdict verify(byte[] contents) throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        disk.put(Path.of("/file"), contents);
        return Verifier.verify(disk.openToRead(Path.of("/file")), 0, vocabulary);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }
}
