package dev.cinnabar.persistence.aof;

import static dev.cinnabar.persistence.aof.Servers.awaitRewrite;
import static dev.cinnabar.persistence.aof.Servers.stop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.SimulatedDisk;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Takes a server through its first start, writes, a rewrite and a save. In each run another call of the disk fails, and at
 * every call the disk tells what a power cut would leave; a server must start from that, and have what was promised. {@code
 * -Dpowercut.stride=1 -Dpowercut.samples=1000} tries them all.
 */
class PowerCutTest {
    private static final int STRIDE = Integer.getInteger("powercut.stride", 17);
    private static final int SAMPLES = Integer.getInteger("powercut.samples", 3);
    private static final long SEED = Long.getLong("seed", 1);
    private static final int NO_FAILURE = 0;
    private static final long MILLIS_PER_WRITE = 700;
    private static final int WRITES_PER_PHASE = 4;

    @TempDir
    Path directory;

    private record Image(SimulatedDisk disk, List<Long> promised, boolean hadFailure, String context) {}

    @ParameterizedTest
    @ValueSource(strings = {"always", "everysec"})
    void whatWasPromisedSurvives(String policy) throws IOException {
        directory = directory.toRealPath();
        Run clean = new Run(policy, NO_FAILURE);
        clean.play();
        clean.images.forEach(this::verify);
        int verified = clean.images.size();
        for (int failing = 1; failing <= clean.calls; failing += STRIDE) {
            Run run = new Run(policy, failing);
            run.play();
            List<Image> later = run.images.subList(Math.min(failing, run.images.size() - 1), run.images.size());
            for (int index = later.size() - 1; index >= 0; index -= Math.ceilDiv(later.size(), SAMPLES)) {
                verify(later.get(index));
                verified++;
            }
        }
        assertThat(verified).isGreaterThan(50);
    }

    private void verify(Image image) {
        assertThatCode(() -> {
                    TestServer server = restart(image);
                    try {
                        Ledger.verify(server.connect(), image.promised, image.context);
                    } finally {
                        stop(server);
                    }
                })
                .as(image.context)
                .doesNotThrowAnyException();
    }

    /** A snapshot that was saved while the log was failing is ahead of it. The start says so, and the operator picks it. */
    private TestServer restart(Image image) {
        try {
            return Servers.start(image.disk, directory, "io-threads", "1");
        } catch (CompletionException refused) {
            if (!image.hadFailure || !refused.getMessage().contains("dump.rdb holds later writes")) {
                throw refused;
            }
            return Servers.start(image.disk, directory, "io-threads", "1", "appendonly", "no");
        }
    }

    private final class Run {
        final List<Image> images = new ArrayList<>();
        int calls;

        private final SimulatedDisk disk = new SimulatedDisk();
        private final Ledger ledger = new Ledger();
        private final Random random;
        private final String policy;
        private final int failing;

        /** What had been acknowledged by each time, on a clock that only the writes move. */
        private final NavigableMap<Long, List<Long>> acknowledged = new TreeMap<>();

        private long millis;

        Run(String policy, int failing) {
            this.policy = policy;
            this.failing = failing;
            random = new Random(SEED * 1000 + failing);
            acknowledged.put(Long.MIN_VALUE, ledger.seen());
            disk.setHook((step, path) -> {
                if (cutPower(step + " " + path.getFileName()) == failing) {
                    throw new IOException("Input/output error");
                }
            });
        }

        void play() {
            TestServer server = start();
            try {
                RespClient client = server.connect();
                RespClient admin = server.connect();
                write(server, client);
                admin.call("BGREWRITEAOF");
                writeDuringRewrite(server, client, admin);
                admin.call("SAVE");
                write(server, client);
                Ledger.verify(client, ledger.seen(), "before any cut");
                cutPower("the end");
            } finally {
                disk.setHook((_, _) -> {});
                stop(server);
            }
        }

        /** The start may be refused if the failure hits it before it has a directory. */
        private TestServer start() {
            try {
                return Servers.start(disk, directory, "appendfsync", policy);
            } catch (RuntimeException refused) {
                assertThat(refused).hasMessageEndingWith("Input/output error");
                return Servers.start(disk, directory, "appendfsync", policy);
            }
        }

        /** Makes a write fall between any two steps of the rewrite that let it through. */
        private void writeDuringRewrite(TestServer server, RespClient client, RespClient admin) {
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                for (int count = 0; count < 3 && !done.get(); count++) {
                    write(server, client);
                }
            });
            awaitRewrite(admin);
            done.set(true);
            writer.join();
        }

        private void write(TestServer server, RespClient client) {
            for (int count = 0; count < WRITES_PER_PHASE; count++) {
                int account = count % Ledger.ACCOUNTS;
                TestServer.await("a write is accepted", () -> ledger.step(client, account, account == 1));
                synchronized (this) {
                    acknowledged.put(millis, ledger.seen());
                    millis += MILLIS_PER_WRITE;
                }
                server.skipMillis(MILLIS_PER_WRITE);
            }
        }

        /** With everysec, all is promised that was acknowledged two seconds before the last acknowledgement. */
        private synchronized int cutPower(String moment) {
            long last = Math.max(0, acknowledged.lastKey());
            List<Long> promised = policy.equals("always")
                    ? ledger.seen()
                    : acknowledged.floorEntry(last - 2000).getValue();
            String context =
                    "seed %d, call %d fails, power cut at call %d: %s".formatted(SEED, failing, calls + 1, moment);
            images.add(new Image(disk.afterPowerCut(random), promised, failing != NO_FAILURE, context));
            return ++calls;
        }
    }
}
