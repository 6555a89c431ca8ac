package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.bench.Pipeline;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "INFO has no resident memory elsewhere")
class MemoryBenchTest {
    @ParameterizedTest
    @CsvSource({
        "zipf, 5000, hit rate [4-8]\\d\\D.*",
        "scans, 5000, hit rate [2-6]\\d\\D.*",
        "sizes, 1, .*30000 B values.*after FLUSHALL: 0 keys.*",
        "thinning, 1000, filled: 23 keys.*thinned out: 5 keys.*"
    })
    void everyWorkloadReports(String workload, long size, String report) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Cinnabar server = Cinnabar.embedded().set("io-threads", "1").start();
                Pipeline connection = Servers.connect(server.port())) {
            new MemoryBench(connection, new PrintStream(out, true, UTF_8), Duration.ZERO).run(workload, size);
        }
        assertThat(out.toString(UTF_8)).matches("(?s)" + report);
    }
}
