package dev.cinnabar.persistence.aof;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Files that earlier versions wrote, which must always load and are never written again. Databases 0 and 1 have the same
 * keys: in the append-only file, the first is in the base and the second in the increment.
 */
class FixturesTest {
    private static final String CONTENTS = """
            DBSIZE -> :15
            MGET text number -> [hello, 42]
            PEXPIRETIME text -> :4000000000000
            GETBIT bits 100 -> :1
            PFCOUNT estimate -> :3
            LRANGE list 0 -1 -> [a, 1, b]
            SMEMBERS integers -> [1, 2, 3]
            SMEMBERS set -> [a, b]
            SCARD large-set -> :130
            HGETALL hash -> [a, 1, b, 2]
            HPEXPIRETIME timed-hash FIELDS 2 a b -> [:4000000000000, :-1]
            HSTRLEN large-hash a -> :100
            ZRANGE scores 0 -1 WITHSCORES -> [a, 1.5, b, inf]
            ZSCORE large-scores 130 -> 130
            XRANGE stream - + -> [[1-1, [f, v]], [2-1, [f, w]]]
            XPENDING stream group -> [:1, 1-1, 1-1, [[reader, 1]]]
            BF.MEXISTS filter in out -> [:1, :0]
            FCALL answer 0 -> :42
            """;

    @ParameterizedTest
    @CsvSource({"0.1.0, yes", "0.1.0, no"})
    void theyLoad(String version, String appendOnly, @TempDir Path temporary) throws IOException {
        Path source = Path.of("src/test/resources/fixtures", version);
        Path directory = temporary.toRealPath();
        SimulatedDisk disk = new SimulatedDisk();
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                disk.put(directory.resolve(source.relativize(file)), Files.readAllBytes(file));
            }
        }
        try (TestServer server =
                Servers.start(disk, directory, "appendonly", appendOnly, "dbfilename", "snapshot.rdb")) {
            RespClient client = server.connect();
            client.expect(CONTENTS + "SELECT 1 -> +OK\n" + CONTENTS);
        }
    }
}
