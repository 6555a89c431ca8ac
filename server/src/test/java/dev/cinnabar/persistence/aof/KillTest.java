package dev.cinnabar.persistence.aof;

import static dev.cinnabar.testing.TestServer.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kills a server process at random moments, under transactions, scripts, reads, rewrites and saves. {@code -Dkill.count}
 * says how often, and {@code -Dkill.launcher} names {@code bin/cinnabar}, to run that in place of an embedded server.
 */
class KillTest {
    private static final int KILLS = Integer.getInteger("kill.count", 3);
    private static final long SEED = Long.getLong("seed", 1);
    private static final String READY = "Ready to accept connections";
    private static final int LONGEST_LIFE_MILLIS = 150;

    private final Ledger ledger = new Ledger();

    @TempDir
    Path directory;

    /** The process: an embedded server with the options of the program, which lives until its input ends. */
    static final class Victim {
        public static void main(String[] options) throws IOException {
            Cinnabar.Builder builder = Cinnabar.embedded();
            for (int i = 0; i < options.length; i += 2) {
                builder.set(options[i].substring(2), options[i + 1]);
            }
            try (Cinnabar _ = builder.start()) {
                System.out.println(READY);
                System.in.readAllBytes();
            }
        }

        private Victim() {}
    }

    @Test
    @Timeout(3600)
    void nothingThatAClientSawIsLostAndNothingIsHalfApplied() throws IOException {
        Random random = new Random(SEED);
        for (int kills = 0; kills <= KILLS; kills++) {
            int port = freePort();
            Process process = start(port, kills % 4 == 3 ? "always" : "everysec", kills % 5 == 4 ? "no" : "yes");
            List<CompletableFuture<Void>> clients = List.of();
            try {
                awaitReady(process);
                try (RespClient client = new RespClient(port)) {
                    Ledger.verify(client, ledger.seen(), "seed " + SEED + ", after kill " + kills);
                }
                if (kills < KILLS) {
                    long before = progress();
                    clients = load(port);
                    TestServer.await("writes are going on", () -> progress() > before + 10);
                    LockSupport.parkNanos(random.nextLong(LONGEST_LIFE_MILLIS * 1_000_000L));
                }
            } finally {
                process.destroyForcibly().onExit().join();
            }
            clients.forEach(CompletableFuture::join);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {17_000_000, 19_000_000, 24_000_000})
    void aScriptWhoseEffectsOutgrowTheHeapIsLoggedWholeOrNotAtAll(int length) throws IOException {
        String script = """
                pcall(function() redis.call('incr', 'n') redis.call('set', 'k', string.rep('x', ARGV[1])) end)
                redis.call('incr', 'n')""";
        String seen = "nil";
        int port = freePort();
        Process process = start(port, "everysec", "yes", "-Xmx48m");
        try {
            awaitReady(process);
            try (RespClient client = new RespClient(port)) {
                client.call("EVAL", script, 0, length);
                seen = client.ask("GET n");
            } catch (UncheckedIOException stopped) {
                // Then nobody has seen any of it.
            }
        } finally {
            process.destroyForcibly().onExit().join();
        }
        TestServer next = Servers.start(new SystemDisk(), directory.toRealPath(), "aof-load-truncated", "no");
        try {
            assertThat(next.connect().ask("GET n")).isEqualTo(seen);
        } finally {
            Servers.stop(next);
        }
    }

    private long progress() {
        return ledger.seen().stream().mapToLong(Long::longValue).sum();
    }

    private List<CompletableFuture<Void>> load(int port) {
        List<CompletableFuture<Void>> clients = new ArrayList<>();
        for (int index = 0; index < Ledger.ACCOUNTS; index++) {
            int account = index;
            clients.add(repeat(
                    port,
                    (client, round) -> assertThat(ledger.step(client, account, round % 4 == 3))
                            .isTrue()));
        }
        clients.add(repeat(port, (client, round) -> ledger.look(client, round % Ledger.ACCOUNTS)));
        clients.add(repeat(port, (client, round) -> {
            client.call(round % 3 == 2 ? "BGSAVE" : "BGREWRITEAOF");
            LockSupport.parkNanos(5_000_000);
        }));
        return clients;
    }

    private static CompletableFuture<Void> repeat(int port, ObjIntConsumer<RespClient> action) {
        Runnable untilKilled = () -> {
            try (RespClient client = new RespClient(port)) {
                for (int round = 0; ; round++) {
                    action.accept(client, round);
                }
            } catch (UncheckedIOException killed) {
                // That is the end that it waits for.
            }
        };
        return CompletableFuture.runAsync(untilKilled, Thread.ofPlatform()::start);
    }

    private Process start(int port, String policy, String preamble, String... jvmOptions) throws IOException {
        String launcher = System.getProperty("kill.launcher");
        List<String> command = new ArrayList<>(
                launcher != null
                        ? List.of(launcher, "server")
                        : List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Victim.class.getName()));
        command.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port), "--io-threads", "4"));
        command.addAll(List.of("--dir", directory.toString(), "--appendfsync", policy));
        command.addAll(List.of("--aof-use-rdb-preamble", preamble));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("JDK_JAVA_OPTIONS", String.join(" ", jvmOptions));
        return builder.start();
    }

    private static void awaitReady(Process process) throws IOException {
        BufferedReader output = process.inputReader();
        StringBuilder log = new StringBuilder();
        while (log.indexOf(READY) < 0) {
            String line = output.readLine();
            assertThat(line).as("the start, which logged:%n%s", log).isNotNull();
            log.append(line).append('\n');
        }
    }
}
