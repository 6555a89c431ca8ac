package dev.cinnabar.differential;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.persistence.snapshots.Snapshot;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueWriter;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.SnapshotReader;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** While generated commands of all types run on four loops, each snapshot must hold the state at its cut, byte for byte. */
class SnapshotUnderWritesTest {
    private static final long SEED = Long.getLong("snapshots.seed", 5);
    private static final int ROUNDS = Integer.getInteger("snapshots.rounds", 9);
    private static final int WRITERS = 4;
    private static final int DATABASES = 4;
    private static final int STEPS_BETWEEN_CUTS = 150;
    private static final int GIANT_ELEMENTS = 1300;

    private static final List<String> ON_GIANTS = List.of(
            "SADD giant-set #",
            "SPOP giant-set",
            "ZADD giant-zset # #",
            "LPOP giant-list",
            "ARSET giant-array # x",
            "HPEXPIRE giant-hash 1 FIELDS 1 #",
            "HGET giant-hash #",
            "HRANDFIELD giant-hash",
            "SETRANGE giant-string # x",
            "RENAME giant-zset giant-list",
            "MOVE giant-set %",
            "PEXPIRE giant-string 2",
            "EVAL return(redis.call('del','giant-list')) 0",
            "SET small# v PX 3",
            "DEL small#",
            "SWAPDB % %");

    private final AtomicBoolean stopping = new AtomicBoolean();
    private final AtomicLong steps = new AtomicLong();

    private record State(long now, Map<String, String> keys) {}

    @Test
    void holdsOneInstant(@TempDir Path directory) throws Exception {
        Family family = new Family(Family.names());
        try (TestServer server = new TestServer("rdbcompression", "no", "databases", "" + DATABASES);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            RespClient client = server.connect();
            List<Future<?>> writers = new ArrayList<>();
            for (int i = 0; i < WRITERS; i++) {
                RespClient writer = server.connect();
                Generator generator = new Generator(family, SEED * WRITERS + i);
                writers.add(threads.submit(() -> write(writer, generator)));
            }
            try {
                Random random = new Random(SEED);
                for (int round = 0; round < ROUNDS; round++) {
                    long wanted = steps.get() + STEPS_BETWEEN_CUTS;
                    TestServer.await("the writers go on", () -> steps.get() > wanted);
                    fill(client, random.nextInt(DATABASES));
                    takeAndCompare(server, client, directory.resolve("test.rdb"), round);
                }
            } finally {
                stopping.set(true);
                for (Future<?> writer : writers) {
                    writer.get(60, SECONDS);
                }
            }
            client.ask("CONFIG SET maxmemory 0");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static void takeAndCompare(TestServer server, RespClient client, Path file, int round) throws Exception {
        client.ask("CONFIG SET maxmemory 0 maxmemory-policy allkeys-random rdb-key-save-delay "
                + (round % 4 == 3 ? 0 : 300));
        Snapshots snapshots = Snapshots.of(server.server());
        if (round % 2 == 1) {
            Snapshot aborted = new Snapshot(file);
            snapshots.take(aborted.atCut((workspace, _) -> workspace.loop().executeAfter(5, aborted::cancel)));
        }
        CompletableFuture<State> cut = new CompletableFuture<>();
        Snapshot snapshot = new Snapshot(file).atCut((workspace, _) -> cut.complete(stateOf(workspace)));
        snapshots.take(snapshot);
        State expected = cut.get(60, SECONDS);
        switch (round % 5) {
            case 1 -> client.ask("FLUSHDB");
            case 2 -> client.ask("CONFIG SET maxmemory 1");
            case 4 -> client.ask("FLUSHALL ASYNC");
            default -> {}
        }
        assertThat(snapshot.result().get(60, SECONDS)).isEqualTo(Files.size(file));
        Map<String, String> saved = read(file, expected.now);
        List<String> differing = Stream.concat(saved.keySet().stream(), expected.keys.keySet().stream())
                .filter(key -> !saved.getOrDefault(key, "").equals(expected.keys.get(key)))
                .toList();
        assertThat(differing).as("seed %d, round %d", SEED, round).isEmpty();
        assertThat(saved).hasSizeGreaterThan(100);
        client.ask("CONFIG SET maxmemory 0");
    }

    private static void fill(RespClient client, int database) {
        List<String> numbers =
                IntStream.range(0, GIANT_ELEMENTS).mapToObj(i -> "" + i).toList();
        List<String> pairs = numbers.stream().flatMap(i -> Stream.of(i, i)).toList();
        client.call("SELECT", database);
        client.ask("DEL giant-set giant-zset giant-list giant-hash giant-array");
        Map.of(
                        "SADD giant-set",
                        numbers,
                        "ZADD giant-zset",
                        pairs,
                        "RPUSH giant-list",
                        pairs,
                        "HSET giant-hash",
                        pairs,
                        "ARMSET giant-array",
                        pairs)
                .forEach((command, words) -> client.ask(command + " " + String.join(" ", words)));
        client.ask("SETRANGE giant-string 3000000 end");
        client.ask("MSET"
                + String.join(
                        "",
                        numbers.stream()
                                .limit(150)
                                .map(i -> " small" + i + " v")
                                .toList()));
    }

    private void write(RespClient client, Generator generator) {
        Random random = generator.random();
        while (!stopping.get()) {
            client.call("SELECT", random.nextInt(DATABASES));
            for (Check check : generator.step()) {
                if (!String.join(" ", check.command()).matches("(?is)(B[LRZ]|XREAD.* BLOCK|FLUSH|CONFIG|DEBUG).*")) {
                    client.call(check.command().toArray());
                }
            }
            client.ask("DISCARD");
            client.ask(ON_GIANTS
                    .get(random.nextInt(ON_GIANTS.size()))
                    .replace("#", "" + random.nextInt(200))
                    .replaceFirst("%", "" + random.nextInt(DATABASES))
                    .replace("%", "0"));
            steps.incrementAndGet();
        }
    }

    private static State stateOf(Workspace workspace) {
        Map<String, String> keys = new HashMap<>();
        ValueWriter values = new ValueWriter(Tools.of(workspace));
        for (int database = 0; database < DATABASES; database++) {
            workspace.keys().select(database);
            new Databases(workspace.keys()).forEach(entry -> {
                RdbWriter output = new RdbWriter(false);
                Encoding encoding = values.begin(entry);
                values.write(entry, output, Budget.unlimited());
                keys.put(
                        workspace.keys().database() + " " + entry.key(new Scratch()),
                        entry.deadline() + " " + encoding + " " + output.contents());
            });
        }
        return new State(workspace.keys().now(), keys);
    }

    private static Map<String, String> read(Path file, long now) throws IOException {
        Map<String, String> keys = new HashMap<>();
        try (InputStream input = Files.newInputStream(file)) {
            new SnapshotReader(input, Files.size(file), true).readAll((key, value) -> {
                Slice raw = new Slice();
                assertThat(value.tryReadRawValue(key.encoding(), Integer.MAX_VALUE, raw))
                        .isTrue();
                if (!key.isDead(now)) {
                    String name = key.database() + " " + key.name();
                    assertThat(keys.put(name, key.deadline() + " " + key.encoding() + " " + raw) == null)
                            .as("%s comes once, with seed %d", name, SEED)
                            .isTrue();
                }
            });
        }
        return keys;
    }
}
