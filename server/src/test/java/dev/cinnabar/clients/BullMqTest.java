package dev.cinnabar.clients;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real BullMQ worker, whose scripts touch keys that they do not declare. It needs Node.js. */
@Tag("peer")
class BullMqTest {
    private static final Path PROJECT = Path.of("src/test/bullmq");

    @Test
    void completesPrioritisedDelayedAndRetriedJobs(@TempDir Path scratch) throws Exception {
        assertThat(PROJECT.resolve("node_modules"))
                .as("the result of: npm ci --prefix server/" + PROJECT)
                .isDirectory();
        Path output = scratch.resolve("output");
        try (TestServer server = new TestServer()) {
            Process node = new ProcessBuilder("node", "jobs.mjs", Integer.toString(server.port()))
                    .directory(PROJECT.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            boolean finished = node.waitFor(60, SECONDS);
            node.destroyForcibly();
            assertThat(Files.readAllLines(output))
                    .containsExactly(
                            "priorities: 1 3 5 9",
                            "waited out its delay: true",
                            "succeeded at attempt: 3",
                            "gave up with: not this time",
                            "{\"completed\":6,\"failed\":1,\"active\":0,\"delayed\":0,\"prioritized\":0}");
            assertThat(finished).as("the worker has shut down").isTrue();
        }
    }
}
