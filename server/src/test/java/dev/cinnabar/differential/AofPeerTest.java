package dev.cinnabar.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.persistence.aof.Servers;
import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One directory goes from us to Redis and back. Each writes generated commands to it, with a rewrite among them. */
@Tag("peer")
class AofPeerTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int BATCHES = Integer.getInteger("count", 3000) / 100;

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void directoriesGoBothWays(String preamble) throws IOException {
        Generator generator = new Generator(DifferentialTest.family("all"), SEED);
        String[] settings = {"aof-use-rdb-preamble", preamble, "aof-timestamp-enabled", "yes"};
        Path first = Files.createDirectory(root.resolve("first"));
        try (TestServer ours = Servers.start(new SystemDisk(), first, settings)) {
            write(ours.connect(), generator);
            try (RealRedis redis = startRedis(copy(first, "second"), preamble);
                    RespClient theirs = redis.connect()) {
                ReplayTest.compare(ours.connect(), theirs, generator, SEED);
                write(theirs, generator);
            }
        }
        // Redis's files lack some of what it had, such as pending entries that were deleted. So it is restarted too.
        Path second = root.resolve("second");
        try (TestServer back = Servers.start(new SystemDisk(), copy(second, "third"), settings);
                RealRedis redis = startRedis(second, preamble);
                RespClient theirs = redis.connect()) {
            ReplayTest.compare(theirs, back.connect(), generator, SEED);
        }
    }

    private static RealRedis startRedis(Path directory, String preamble) throws IOException {
        return RealRedis.start(
                "--dir",
                directory.toString(),
                "--appendonly",
                "yes",
                "--aof-use-rdb-preamble",
                preamble,
                "--propagation-error-behavior",
                "panic");
    }

    private static void write(RespClient client, Generator generator) {
        for (int batch = 0; batch < BATCHES; batch++) {
            ReplayTest.send(client, ReplayTest.commands(generator));
            if (batch == BATCHES - 5) {
                Servers.rewrite(client);
            }
        }
        assertThat(client.ask("INFO keyspace")).contains("keys=");
    }

    private Path copy(Path directory, String name) throws IOException {
        Path target = Files.createDirectories(root.resolve(name).resolve("appendonlydir"));
        try (Stream<Path> files = Files.list(directory.resolve("appendonlydir"))) {
            for (Path file : files.toList()) {
                Files.copy(file, target.resolve(file.getFileName()));
            }
        }
        return root.resolve(name);
    }
}
