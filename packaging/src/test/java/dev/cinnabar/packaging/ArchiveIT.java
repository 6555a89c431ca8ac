package dev.cinnabar.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive as its user meets it: unpacked somewhere else, with no Java, no locale, and links to its programs. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ArchiveIT {
    /** Turns a start-up cache that cannot be used from a slow start into a failure. */
    private static final String NEEDS_CACHE = "-XX:AOTMode=on";

    @TempDir
    static Path installed;

    @TempDir
    Path directory;

    private final List<Process> started = new ArrayList<>();
    private String jvmOptions = NEEDS_CACHE;
    private int port;

    @BeforeAll
    static void install() throws Exception {
        Process shell = new ProcessBuilder("sh", "-ec", """
                mkdir "$0/some place" "$0/path"
                tar -xzf target/cinnabar-*.tar.gz -C "$0/some place"
                cd "$0/path"
                for program in cinnabar redis-server redis-sentinel redis-cli; do
                  ln -s "../some place/cinnabar/bin/$program" .
                done
                printf '#!/bin/sh\\nexec %s "$@"\\n' "$(command -v readlink)" >readlink
                chmod +x readlink
                """, installed.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(shell.inputReader().readAllAsString()).isEmpty();
        assertThat(shell.waitFor()).isZero();
    }

    @BeforeEach
    void pickPort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    @AfterEach
    void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    /** Through a script, so that this JVM's own locale has no say in the arguments' bytes. */
    private Process start(String commandLine) throws IOException {
        Path script = Files.writeString(directory.resolve("command" + started.size()), "exec " + commandLine);
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", script.toString());
        builder.environment().clear();
        builder.environment().put("PATH", installed.resolve("path").toString());
        builder.environment().put("CINNABAR_JAVA_OPTS", jvmOptions);
        started.add(
                builder.directory(directory.toFile()).redirectErrorStream(true).start());
        return started.getLast();
    }

    /** Returns what it logged before it was ready. */
    private String serve(String commandLine) throws IOException {
        Process server = start(commandLine + " --bind 127.0.0.1 --port " + port);
        StringBuilder log = new StringBuilder();
        boolean ready =
                server.inputReader().lines().peek(log::append).anyMatch(line -> line.contains("Ready to accept"));
        assertThat(ready).as("%s", log).isTrue();
        return log.toString();
    }

    private String ask(String arguments) throws IOException {
        return start("redis-cli -p " + port + " " + arguments)
                .inputReader()
                .readAllAsString()
                .strip();
    }

    @Test
    void redisServerTakesAFileAndOptionsAndKeepsItsData() throws Exception {
        Files.writeString(directory.resolve("redis.conf"), "requirepass pässwörd\n");
        String login = "--no-auth-warning -a pässwörd ";
        assertThat(serve("redis-server redis.conf --masteruser renée")).doesNotContain("transport=nio", "WARNING");
        assertThat(ask(login + "SET key 'két szó'")).isEqualTo("OK");
        assertThat(ask(login + "CONFIG GET masteruser")).endsWith("renée");

        Process first = started.getFirst();
        first.toHandle().destroy();
        assertThat(first.waitFor()).isZero();
        serve("redis-server redis.conf");
        assertThat(ask(login + "EVAL \"return redis.call('GET', 'key')\" 0")).isEqualTo("két szó");
    }

    @Test
    void redisSentinelIsASentinel() throws IOException {
        Files.writeString(directory.resolve("sentinel.conf"), "");
        serve("redis-sentinel sentinel.conf");
        assertThat(ask("ROLE")).contains("sentinel");
    }

    @Test
    void theCacheAlsoServesAMachineWithMuchMemory() throws IOException {
        jvmOptions = NEEDS_CACHE + " -XX:MaxRAM=512g";
        assertThat(start("redis-server --version").inputReader().readAllAsString())
                .contains("v=8.8");
    }

    @Test
    void servesWithNoNativeCode() throws IOException {
        jvmOptions = "-Dos.name=Other -Dio.netty.transport.noNative=true";
        assertThat(serve("cinnabar server")).contains("transport=nio");
        assertThat(ask("INCR visits")).isEqualTo("1");
    }
}
