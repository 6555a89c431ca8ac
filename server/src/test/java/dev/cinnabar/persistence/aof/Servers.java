package dev.cinnabar.persistence.aof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts and stops servers that have an append-only file. */
public final class Servers {
    private Servers() {}

    public static TestServer start(Disk disk, Path directory, String... settings) {
        Stream<String> usual =
                Stream.of("dir", directory.toString(), "appendonly", "yes", "save", "", "enable-debug-command", "yes");
        return new TestServer(disk, Stream.concat(usual, Stream.of(settings)).toArray(String[]::new));
    }

    /** Closing a test server that is still running would flush it. */
    public static void stop(TestServer server) {
        server.server().lifetime().stop();
        server.close();
    }

    public static void rewrite(RespClient client) {
        assertThat(client.ask("BGREWRITEAOF")).startsWith("+Background");
        awaitRewrite(client);
        assertThat(info(client)).contains("aof_last_bgrewrite_status:ok");
    }

    static void awaitRewrite(RespClient client) {
        TestServer.await(
                "no rewrite is left", () -> info(client).contains("rewrite_in_progress:0\r\naof_rewrite_scheduled:0"));
    }

    static String info(RespClient client) {
        return client.ask("INFO persistence");
    }

    /** Words are separated by spaces. */
    static byte[] commands(String... lines) {
        return Arrays.stream(lines)
                .map(line -> line.split(" ", -1))
                .map(words -> Arrays.stream(words)
                        .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                        .collect(Collectors.joining("", "*" + words.length + "\r\n", "")))
                .collect(Collectors.joining())
                .getBytes(ISO_8859_1);
    }
}
