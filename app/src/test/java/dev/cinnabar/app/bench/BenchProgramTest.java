package dev.cinnabar.app.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Outcome;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.cluster.Workbench;
import dev.cinnabar.stats.Histogram;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchProgramTest {
    private static final String BRIEFLY = " --keys 50 -c 3 --warm-up 0 --seconds 0.002 --rounds 1 ";

    private final Cinnabar server = Cinnabar.embedded().set("io-threads", "1").start();
    private final Connection connection = Outcome.connect(server.port());

    @AfterEach
    void close() {
        connection.close();
        server.close();
    }

    @Test
    void everyWorkloadRunsBesideDataAndLeavesOnlyThat() {
        connection.call("SET", "precious", "data");
        bench(server.port(), "get").failedWith("holds keys; give --beside-data");
        assertThat(bench(server.port(), "--beside-data --threads 2 speed").succeeded())
                .hasLineCount(2 + Workload.SPEED.size());
        assertThat(bench(server.port(), "--beside-data memory").succeeded()).hasLineCount(2 + Workload.MEMORY.size());
        assertThat(connection.call("KEYS", "*").text()).isEqualTo("precious");
        assertThat(info().namesAfter("cmdstat_")).doesNotContain("flushall", "flushdb", "scan", "config|set");
    }

    @Test
    void readsFindTheKeysThatWereFilledWithTheSizeThatWasAsked() {
        bench(server.port(), "-d 70000 -P 2 get mget").succeeded();
        assertThat(info().number("keyspace_misses")).isZero();
        assertThat(info().number("total_net_output_bytes") / info().number("keyspace_hits"))
                .isBetween(70_000.0, 75_000.0);
    }

    @Test
    void refusesAServerThatWouldEvictItsData() {
        connection.call("SET", "precious", "data");
        connection.call("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru");
        bench(server.port(), "--beside-data").failedWith("has a maxmemory");
    }

    @Test
    void aServerWithoutInfoNeedsLeaveAndHasNoCpuFigure() {
        connection.call("ACL", "SETUSER", "default", "-info");
        bench(server.port(), "get").failedWith("does not tell whether it holds keys");
        assertThat(lastRow(bench(server.port(), "--beside-data get")).getLast()).isEqualTo("-");
    }

    @ParameterizedTest
    @CsvSource({"incr", "--rate 5000 incr"})
    void aRefusalEndsTheRunAndItsKeysGo(String arguments) {
        connection.call("ACL", "SETUSER", "default", "-incr");
        bench(server.port(), "set " + arguments).failedWith("NOPERM");
        assertThat(info().keys()).isZero();
    }

    /** Sleeps of 20 ms are due every 2 ms, so each adds at least 18 ms to the wait of the next. */
    @Test
    void latencyIncludesTheWaitBehindEarlierRequests() {
        Target target = Outcome.target(server.port());
        Load.Batch sleep = new Load.Batch(new Template("BLPOP @nothing 0.02"), 1, new Draw.Stock("", 1, Map.of()));
        Histogram latencies = new Histogram();
        try (StopSignal stop = new StopSignal();
                Venue venue = new Venue(target, false);
                Load load = new Load(stop)) {
            load.connect(venue.shares(), 1);
            long sent = load.pace(sleep, Duration.ofMillis(10), 500, latencies);
            assertThat(sent).isBetween(1L, 5L);
            assertThat(latencies.percentileNanos(100)).isGreaterThan(sent * 17_000_000);
        }
    }

    @Test
    void sendsAtTheRateAndNoFaster() {
        List<String> row = lastRow(bench(server.port(), "--rate 1000 --seconds 0.1 incr"));
        assertThat(info().number("cmdstat_incr", "calls")).isBetween(2.0, 101.0);
        assertThat(row.subList(4, 8).stream().map(cell -> Long.valueOf(cell.replace(",", ""))))
                .isSorted()
                .allMatch(micros -> micros > 0);
    }

    @Test
    void loadsEveryPrimaryOfAClusterWithoutARedirection() {
        try (Workbench nodes = new Workbench().start("CCC")) {
            nodes.createCluster(3);
            int port = nodes.at(0).address().port();
            bench(port, "--beside-data get").failedWith("give --cluster");
            bench(port, "--beside-data --cluster mget incr-hot sinter zadd lua-lock queue")
                    .succeeded();
            for (int node = 0; node < 3; node++) {
                assertThat(nodes.at(node).call("INFO", "commandstats").text()).contains("cmdstat_mget");
            }
            nodes.assertIntact();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gte | no workload is called 'gte'
            get string | separate runs
            --size 5 | --size is only for 'commands'
            commands | is not for 'commands'
            -P 0 | --pipeline takes a number from 1
            --seconds 0 | more than 0
            --peer nowhere | not an address
            """)
    void refusesMistakes(String arguments, String error) {
        bench(server.port(), arguments).failedWith(error);
    }

    private ServerInfo info() {
        return new ServerInfo(connection.call("INFO", "everything").text());
    }

    private static Outcome bench(int port, String arguments) {
        return Outcome.of(BenchProgram::new, List.of(("-p " + port + BRIEFLY + arguments).split(" ", -1)), "");
    }

    private static List<String> lastRow(Outcome outcome) {
        String line = outcome.succeeded().lines().toList().getLast();
        return Stream.of(line.split("\\|", -1))
                .map(String::strip)
                .filter(cell -> !cell.isEmpty())
                .toList();
    }
}
