package dev.cinnabar.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsEndpointTest {
    private static final Pattern SAMPLE =
            Pattern.compile("redis_[a-z_]+(\\{([a-z_]+=\"([^\"\\\\]|\\\\[\"\\\\n])*\",?)+})? -?[\\d.]+([eE]-?\\d+)?");

    private final TestServer server = new TestServer("enable-protected-configs", "yes");
    private final RespClient client = server.connect();
    private int port;

    @BeforeEach
    void open() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = taken.getLocalPort();
            assertThat(client.ask("CONFIG SET metrics-port " + port))
                    .contains("Could not serve metrics on 127.0.0.1:" + port);
        }
        assertThat(client.ask("CONFIG SET metrics-port " + port)).isEqualTo("+OK");
    }

    @AfterEach
    void stop() {
        server.close();
        assertThatThrownBy(() -> request("GET /metrics")).isInstanceOf(ConnectException.class);
    }

    private String request(String line) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write((line + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private List<String> samples() throws IOException {
        return request("GET /metrics")
                .split("\r\n\r\n", 2)[1]
                .lines()
                .filter(line -> !line.startsWith("# "))
                .toList();
    }

    @Test
    void itsThreadDoesNotKeepTheJvmAlive() {
        MetricsListener listener = new MetricsListener("127.0.0.1", 0, () -> "");
        try (listener) {
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().equals("HTTP-Dispatcher"))
                    .isNotEmpty()
                    .allMatch(Thread::isDaemon);
        }
    }

    @Test
    void servesWellFormedFiguresEvenForOddErrorCodes() throws IOException {
        client.ask("SET a b EX 1000");
        client.ask("INCR a");
        client.call("EVAL", "return redis.error_reply('A\"\\\\,=B no')", 0);
        assertThat(samples())
                .allMatch(line -> SAMPLE.matcher(line).matches())
                .contains(
                        "redis_connected_clients 1",
                        "redis_db_keys_expiring{db=\"db0\"} 1",
                        "redis_commands_failed_calls_total{cmd=\"incr\"} 1",
                        "redis_commands_latencies_usec_bucket{cmd=\"set\",le=\"+Inf\"} 1",
                        "redis_errors_total{err=\"A\\\"\\\\,=B\"} 1");
    }

    @Test
    void refusesOtherRequestsAndOutlastsAStalledOne() throws IOException {
        try (Socket stalled = new Socket(InetAddress.getLoopbackAddress(), port)) {
            stalled.getOutputStream().write("GET /met".getBytes(UTF_8));
            assertThat(request("GET /")).startsWith("HTTP/1.1 404");
            assertThat(request("POST /metrics")).startsWith("HTTP/1.1 405");
            assertThat(request("GET /metrics")).startsWith("HTTP/1.1 200");
        }
        client.ask("CONFIG SET metrics-port 0");
        assertThatThrownBy(() -> request("GET /metrics")).isInstanceOf(ConnectException.class);
    }

    @Test
    void theDashboardQueriesOnlyMetricsThatAreServed() throws IOException {
        client.ask("SET a b");
        Set<String> served =
                samples().stream().map(line -> line.split("[{ ]", 2)[0]).collect(Collectors.toSet());
        if (!Files.exists(Path.of("/proc/self"))) {
            served.addAll(List.of(
                    "redis_memory_used_rss_bytes", "redis_cpu_user_seconds_total", "redis_cpu_sys_seconds_total"));
        }
        List<String> queries = Pattern.compile("\"expr\": \"(.*)\"")
                .matcher(Files.readString(Path.of("../monitoring/grafana-dashboard.json")))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(queries).hasSizeGreaterThan(10);
        for (String query : queries) {
            // Every series is narrowed to an instance, so a metric's name is whatever comes before a brace.
            assertThat(Pattern.compile("\\w+(?=\\{)").matcher(query).results().map(MatchResult::group))
                    .as(query)
                    .isNotEmpty()
                    .isSubsetOf(served);
        }
    }
}
