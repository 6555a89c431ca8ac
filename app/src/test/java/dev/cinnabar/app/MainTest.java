package dev.cinnabar.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.client.Ports;
import dev.cinnabar.app.proxy.TextClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server and the proxy as processes. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MainTest {
    private static final int MOST_FILES = 200;

    private final List<Process> started = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        started.forEach(Process::destroyForcibly);
    }

    private Process start(String arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "trap '' HUP; ulimit -n " + MOST_FILES + " && exec \"$0\" \"$@\"",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("../bin/jvm.options").toAbsolutePath(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments.split(" ", -1)));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        started.add(
                builder.directory(directory.toFile()).redirectErrorStream(true).start());
        return started.getLast();
    }

    private static ServerSocket takePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static void assertAnswers(int port) throws IOException {
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.getOutputStream().write("PING\r\n".getBytes(UTF_8));
            assertThat(client.getInputStream().readNBytes(5)).asString(UTF_8).isEqualTo("+PONG");
        }
    }

    private static int exitStatus(Process process) throws InterruptedException {
        assertThat(process.waitFor(60, SECONDS)).isTrue();
        return process.exitValue();
    }

    @Test
    void helpWinsOverOtherArguments() throws Exception {
        Process process = start("server --port 1 --help");
        assertThat(process.inputReader().readAllLines()).first().asString().startsWith("Usage: cinnabar server");
        assertThat(exitStatus(process)).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            server --version | 0 | (Redis v=8.8.0)
            check --fix --version | 0 | (Redis v=8.8.0)
            proxy reshard --version | 0 | (Redis v=8.8.0)
            cli --cluster check --version | 0 | (Redis v=8.8.0)
            serve | 2 | cinnabar: there is no command 'serve'
            sentinel | 1 | cinnabar: Sentinel needs config file on disk
            server --sentinel --port 1 | 1 | cinnabar: Sentinel needs config file on disk
            sentinel none.conf | 1 | none.conf': No such file or directory
            proxy -c none.yml -t | 1 | cinnabar: cannot read none.yml: No such file or directory
            proxy -s 70000 | 2 | cinnabar: --stats-port must be between 0 and 65535
            proxy --max-buffers 5xb | 2 | cinnabar: --max-buffers must be a size of at least 1mb
            proxy -x | 2 | cinnabar: Unknown option: '-x'
            proxy -d -s TAKEN | 1 | cinnabar: Could not serve statistics on 127.0.0.1:
            check | 2 | cinnabar: check takes the name of one file
            check none.rdb | 1 | cinnabar: cannot read none.rdb
            server --prot 1 | 1 | cinnabar: command line: 'prot': Bad directive
            server --logfile none/log | 1 | none/log: No such file or directory
            server --supervised upstart | 1 | cinnabar: 'supervised upstart' is not supported
            server --bind 127.0.0.1 --port TAKEN --daemonize yes --pidfile pid | 1 | cinnabar: Could not listen on 127
            server --port 0 | 1 | cinnabar: Configured to not listen anywhere
            server --bind 127.0.0.1 --rename-command nope x | 1 | there is no command named nope
            server --bind 127.0.0.1 --port TAKEN | 1 | cinnabar: Could not listen on 127.0.0.1:
            """)
    void saysOneLineAndExits(String arguments, int status, String line) throws Exception {
        try (ServerSocket taken = takePort()) {
            Process process = start(arguments.replace("TAKEN", Integer.toString(taken.getLocalPort())));
            assertThat(process.inputReader().readAllLines())
                    .filteredOn(said -> !said.contains("maxclients has been reduced")) // By this test's own ulimit.
                    .singleElement()
                    .asString()
                    .contains(line);
            assertThat(exitStatus(process)).isEqualTo(status);
        }
    }

    @Test
    void filesThatCannotBeLoadedEndIt() throws Exception {
        Files.writeString(directory.resolve("appendonly.aof"), "!");
        Process process = start("server --bind 127.0.0.1 --port " + Ports.free());
        assertThat(process.inputReader().readAllLines()).last().asString().contains("Bad file format");
        assertThat(exitStatus(process)).isEqualTo(1);
    }

    @Test
    void aRequestThatOverfillsTheHeapCostsOnlyItsOwnConnection() throws Exception {
        int port = Ports.free();
        int words = 1_500_000;
        BufferedReader log = start("server --bind 127.0.0.1 --port " + port).inputReader();
        assertThat(log.lines().anyMatch(line -> line.contains("Ready to accept")))
                .isTrue();
        try (Socket greedy = new Socket(InetAddress.getLoopbackAddress(), port)) {
            greedy.getOutputStream().write(("*" + words + "\r\n" + "$0\r\n\r\n".repeat(words)).getBytes(UTF_8));
            assertThat(log.readLine()).endsWith("which reached all the memory that there is for requests");
        }
        assertAnswers(port);
    }

    @Test
    void aScriptThatRunsOutOfHeapAfterAWriteLeavesTheServerRunning() throws Exception {
        int port = Ports.free();
        BufferedReader log = start("server --bind 127.0.0.1 --port " + port).inputReader();
        assertThat(log.lines().anyMatch(line -> line.contains("Ready to accept")))
                .isTrue();
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String request = "EVAL \"redis.call('set', 'k', 'v') error({err = ('x'):rep(3e7)})\" 0\r\n";
            client.getOutputStream().write(request.getBytes(UTF_8));
            assertThat(client.getInputStream().readNBytes(4)).asString(UTF_8).isEqualTo("-OOM");
        }
        assertAnswers(port);
    }

    @Test
    void restsWhileItHasNoFileDescriptorsAndThenAcceptsAgain() throws Exception {
        int port = Ports.free();
        BufferedReader log = start("server --bind 127.0.0.1 --port " + port).inputReader();
        assertThat(log.lines().anyMatch(line -> line.contains("Ready to accept")))
                .isTrue();
        assertAnswers(port);
        List<Socket> clients = new ArrayList<>();
        long start = System.nanoTime();
        while (clients.size() < MOST_FILES) {
            clients.add(new Socket(InetAddress.getLoopbackAddress(), port));
        }
        assertThat(log.lines().limit(3).toList()).hasSize(3).allMatch(line -> line.contains("Could not accept"));
        assertThat(System.nanoTime() - start).as("two rests").isGreaterThan(SECONDS.toNanos(1));
        for (Socket client : clients) {
            client.close();
        }
        assertAnswers(port);
    }

    @Test
    void aDaemonServesOnceItsStarterHasExited() throws Exception {
        int port = Ports.free();
        Process starter = start("server - --daemonize yes --pidfile pid --logfile log");
        try (var settings = starter.outputWriter()) {
            settings.write("bind 127.0.0.1\nport " + port);
        }
        assertThat(starter.inputReader().readAllLines()).isEmpty();
        assertThat(exitStatus(starter)).isZero();
        long pid = Long.parseLong(Files.readString(directory.resolve("pid")).strip());
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.getOutputStream().write("INFO server\r\nQUIT\r\n".getBytes(UTF_8));
            assertThat(client.getInputStream().readAllBytes()).asString(UTF_8).contains("process_id:" + pid + "\r");
        } finally {
            ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
        }
        while (!Files.readString(directory.resolve("log")).contains("bye bye")) {
            Thread.sleep(10);
        }
        assertThat(directory.resolve("pid")).doesNotExist();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void tellsSystemdAndSyslog() throws Exception {
        try (var systemd = new DatagramInbox(directory.resolve("notify"));
                var syslog = new DatagramInbox(directory.resolve("syslog"))) {
            environment.put("NOTIFY_SOCKET", directory.resolve("notify").toString());
            Process process = start("server --bind 127.0.0.1 --supervised auto --daemonize yes --pidfile pid"
                    + " --syslog-enabled yes --syslog-socket syslog --syslog-ident mine --syslog-facility local1 --port "
                    + Ports.free());
            assertThat(systemd.take()).contains("READY=1\n");
            assertThat(syslog.take())
                    .matches("<14[01]>[A-Z][a-z]{2} [ \\d]\\d [\\d:]{8} mine\\[" + process.pid() + "]: \\w.+");
            process.toHandle().destroy();
            assertThat(systemd.take()).isEqualTo("STOPPING=1\n");
            assertThat(exitStatus(process)).isZero();
        }
    }

    @Test
    void logsKeepsAPidFileAndStopsCleanlyOnASignal() throws Exception {
        int port = Ports.free();
        Process process = start("server --bind 127.0.0.1 --pidfile pid --enable-debug-command local --port " + port);
        BufferedReader log = process.inputReader();
        assertThat(log.lines()
                        .takeWhile(line -> !line.endsWith("* Ready to accept connections tcp"))
                        .toList())
                .allMatch(line ->
                        line.matches(process.pid() + ":M \\d\\d [A-Z][a-z]{2} \\d{4} [\\d:]{8}\\.\\d{3} [*#] .+"))
                .anyMatch(line -> line.endsWith(" PID: " + process.pid()))
                .anyMatch(line -> line.endsWith("Server initialized"));
        assertThat(directory.resolve("pid")).hasContent(Long.toString(process.pid()));
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.getOutputStream().write("""
                    CONFIG SET loglevel nothing
                    DEBUG LOG unseen
                    CONFIG SET loglevel warning
                    DEBUG LOG "one\\n{0} line"
                    """.getBytes(UTF_8));
            assertThat(log.readLine()).endsWith("# DEBUG LOG: one {0} line");
        }
        process.toHandle().destroy();
        assertThat(log.readAllLines()).last().asString().endsWith("bye bye...");
        assertThat(exitStatus(process)).isZero();
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("dump.rdb", "dump.rdb.lock", "appendonlydir");
    }

    @Test
    void theProxyReportsReloadsAndStops() throws Exception {
        int statistics = Ports.free();
        int metrics = Ports.free();
        String pool = "NAME: {listen: " + directory + "/NAME, redis: true, servers: ['" + directory + "/none:1']}\n";
        Path file = Files.writeString(directory.resolve("pools.yml"), pool.replace("NAME", "old"));
        Process proxy = start("proxy -c pools.yml -p pid --max-buffers 64mb -m 512 -i 1000 -s" + statistics
                + " --metrics-port=" + metrics);
        awaitLine(proxy, "Ready to accept");
        assertThat(directory.resolve("pid")).hasContent(Long.toString(proxy.pid()));
        try (TextClient client = TextClient.to(directory.resolve("old"))) {
            Files.writeString(file, "old: {}");
            hangUp(proxy, "Not reloaded, the pools stay as they were: pools.yml:1: pool 'old', key 'listen'");
            Files.writeString(file, pool.replace("NAME", "old") + pool.replace("NAME", "new"));
            hangUp(proxy, "Reloaded");
            assertThat(client.ask("PING")).isEqualTo("+PONG");
        }
        try (TextClient json = TextClient.to(statistics);
                TextClient http = TextClient.to(metrics)) {
            assertThat(json.readAll()).contains("\"new\":{\"client_eof\":0").endsWith("}}}\n");
            assertThat(http.send("GET /metrics HTTP/1.0\r\n\r\n").readAll())
                    .contains("cinnabar_proxy_client_connections{pool=\"new\"} 0");
        }
        proxy.toHandle().destroy();
        assertThat(exitStatus(proxy)).isZero();
        assertThat(directory.toFile().list()).containsExactly("pools.yml");
    }

    private static void hangUp(Process process, String expectedLine) throws IOException, InterruptedException {
        assertThat(exitStatus(new ProcessBuilder("sh", "-c", "kill -HUP " + process.pid()).start()))
                .isZero();
        awaitLine(process, expectedLine);
    }

    private static void awaitLine(Process process, String part) {
        assertThat(process.inputReader().lines().anyMatch(line -> line.contains(part)))
                .as(part)
                .isTrue();
    }
}
