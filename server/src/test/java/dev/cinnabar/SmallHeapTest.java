package dev.cinnabar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.resp.CommandException;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The data is off the heap, so replies can be large beside the host program's. */
@Timeout(120)
class SmallHeapTest {
    private static final int MEGABYTE = 1 << 20;

    /** A program with a heap of 64 MB. */
    static final class Host {
        public static void main(String[] arguments) {
            try (Cinnabar redis =
                    Cinnabar.embedded().set("enable-debug-command", "yes").start()) {
                redis.call("SETRANGE", "large", 3 * MEGABYTE, "x");
                List<Session> idle =
                        Stream.generate(redis::openSession).limit(30).toList();
                idle.forEach(session -> session.call("GET", "large"));
                idle.forEach(Session::close);

                redis.call("SETRANGE", "huge", 30 * MEGABYTE, "x");
                try {
                    redis.call("GET", "huge");
                } catch (OutOfMemoryError | CinnabarException | IllegalStateException tooLarge) {
                    System.out.println("the call failed");
                }
                System.out.println(redis.call("DBSIZE") + " keys");
                scanLongNames(redis);
                wakeWithLargeReply(redis);
            }
        }

        /** The reply fits in its buffer, but a copy of it does not fit beside that. */
        private static void wakeWithLargeReply(Cinnabar redis) {
            for (int element = 0; element < 127; element++) {
                redis.call("RPUSH", "filled", "e".repeat(MEGABYTE / 4));
            }
            CompletableFuture<String> woken = CompletableFuture.supplyAsync(
                            () -> redis.call("BLMPOP", 0, 1, "awaited", "LEFT", "COUNT", 1000))
                    .handle((_, failure) -> failure.getCause().getMessage());
            while (!redis.call("INFO", "clients").toString().contains("blocked_clients:1")) {
                Thread.onSpinWait();
            }
            redis.call("RENAME", "filled", "awaited");
            System.out.println("woken: " + woken.join());
            System.out.println(redis.call("PING"));
        }

        /** Deleting the dead keys on its way is a change, but no reason to stop the server. */
        private static void scanLongNames(Cinnabar redis) {
            redis.call("DEBUG", "SET-ACTIVE-EXPIRE", 0);
            redis.call("SET", "dead", "", "PX", 1);
            redis.advanceClock(Duration.ofSeconds(1));
            for (int key = 0; key < 300; key++) {
                redis.call("SET", key + "k".repeat(MEGABYTE / 4), "");
            }
            try {
                redis.call("SCAN", 0, "COUNT", 1000);
            } catch (CinnabarException tooLarge) {
                System.out.println(tooLarge.getMessage());
            }
            System.out.println(redis.call("DBSIZE") + " keys");
        }

        private Host() {}
    }

    /** Another, whose loop keeps its tools for DUMP and RESTORE from one call to the next. */
    static final class DumpingHost {
        public static void main(String[] arguments) throws InterruptedException {
            try (Cinnabar redis = Cinnabar.embedded().set("io-threads", "1").start()) {
                redis.call("HSET", "small", "field", "v".repeat(8000));
                byte[] payload = redis.call("DUMP", "small").bytes();
                long usualBytes = usedBytes();

                redis.call("RESTORE", new byte[17 * MEGABYTE], 1, payload, "ABSTTL");
                for (int tries = 0; tries < 100 && usedBytes() > usualBytes + 8 * MEGABYTE; tries++) {
                    Thread.sleep(100);
                }
                System.out.println("request kept: " + (usedBytes() > usualBytes + 8 * MEGABYTE));

                failToDump(redis);
                redis.call("RESTORE", "copy", 0, redis.call("DUMP", "small").bytes());
                System.out.println("restored " + redis.call("HSTRLEN", "copy", "field"));
            }
        }

        /** There is room to copy the value, but not to compress it. */
        private static void failToDump(Cinnabar redis) {
            redis.call("HSET", "large", "field", new byte[10 * MEGABYTE]);
            List<byte[]> ballast = new ArrayList<>();
            for (long left = Runtime.getRuntime().maxMemory() - usedBytes(); left > 18 * MEGABYTE; left -= 1 << 14) {
                ballast.add(new byte[1 << 14]);
            }
            try {
                redis.call("DUMP", "large");
            } catch (CinnabarException _) {
                System.out.println("the dump failed");
            } finally {
                Reference.reachabilityFence(ballast);
            }
        }

        private static long usedBytes() {
            System.gc();
            return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        }

        private DumpingHost() {}
    }

    @Test
    void idleSessionsKeepNoReplyAndOneThatIsTooLargeFailsOnlyItsCall() throws IOException {
        assertPrints(
                Host.class,
                64,
                "the call failed",
                "2 keys",
                CommandException.replyTooLarge().text(),
                "302 keys",
                "woken: " + CommandException.replyTooLarge().text(),
                "PONG");
    }

    @Test
    void aRestoreKeepsNoRequestAndAFailedDumpDoesNotSpoilTheNext() throws IOException {
        assertPrints(DumpingHost.class, 128, "request kept: false", "the dump failed", "restored 8000");
    }

    private static void assertPrints(Class<?> program, int heapMegabytes, String... lines) throws IOException {
        Process host = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heapMegabytes + "m",
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        program.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(host.inputReader().lines()).containsSubsequence(lines);
        } finally {
            host.destroyForcibly();
        }
    }
}
