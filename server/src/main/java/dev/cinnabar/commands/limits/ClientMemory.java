package dev.cinnabar.commands.limits;

import static java.lang.System.Logger.Level.INFO;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What ordinary clients hold together, and {@code maxmemory-clients}. It is counted only while that or {@code maxmemory} is
 * set. Thread-safe.
 *
 * <p>Each client's loop reports to a running total, which may lag. When that passes the limit, a fresh look at all clients
 * decides who is closed.
 */
public final class ClientMemory {
    /** Less than this counts as nothing, so that a small request touches nothing shared. */
    private static final long FEWEST_BYTES = 1024;

    /** Any lower, and no client could even change the setting. */
    private static final long SMALLEST_LIMIT_BYTES = 128 * 1024;

    private static final long NO_LIMIT = Long.MAX_VALUE;

    /** One client's part of the total. It belongs to the client's loop. */
    public final class Account {
        private final Client client;
        private long reportedBytes;
        private long reportedOwnBytes;

        private Account(Client client) {
            this.client = client;
        }

        /** Called when the client's memory may have changed. It may close any client, this one too. */
        public void update() {
            if (counting || reportedBytes != 0) {
                report(counting ? countedBytes(client) : 0);
            }
        }

        public long reportedBytes() {
            return reportedBytes;
        }

        private void report(long bytes) {
            if (bytes != reportedBytes) {
                total.addAndGet(bytes - reportedBytes);
                reportedBytes = bytes;
            }
            long ownBytes = bytes == 0 ? 0 : bytes - client.link().lentOutputBytes();
            if (ownBytes != reportedOwnBytes) {
                ownTotal.addAndGet(ownBytes - reportedOwnBytes);
                reportedOwnBytes = ownBytes;
            }
            if (bytes > 0 && total.get() > limitBytes) {
                enforceLimit();
            }
        }
    }

    private record Holder(Client client, long bytes) {}

    private final Server server;
    private final Config config;
    private final Counters counters;
    private final AtomicLong total = new AtomicLong();
    private final AtomicLong ownTotal = new AtomicLong();
    private volatile boolean counting;
    private volatile long limitBytes;

    private ClientMemory(Server server) {
        this.server = server;
        config = server.config();
        counters = server.statistics().newCounters();
        config.onChange(Settings.MAXMEMORY, _ -> applySettings());
        config.onChange(Settings.MAXMEMORY_CLIENTS, _ -> applySettings());
        applySettings();
    }

    public static ClientMemory of(Server server) {
        return server.feature(ClientMemory.class, ClientMemory::new);
    }

    public Account open(Client client) {
        return new Account(client);
    }

    /** Without the stored values that are lent to their sockets, which count as data. */
    long ownBytes() {
        return ownTotal.get();
    }

    private void applySettings() {
        long maxmemory = config.get(Settings.MAXMEMORY);
        long wanted = config.get(Settings.MAXMEMORY_CLIENTS).bytesOf(maxmemory);
        limitBytes = wanted == 0 ? NO_LIMIT : Math.max(wanted, SMALLEST_LIMIT_BYTES);
        counting = wanted != 0 || maxmemory != 0;
        if (wanted != 0) {
            enforceLimit();
        }
    }

    /** Closes the largest clients until the rest fit. */
    private synchronized void enforceLimit() {
        List<Holder> evictable = new ArrayList<>();
        long held = 0;
        for (Client client : server.clients().all()) {
            long bytes = countedBytes(client);
            held += bytes;
            if (bytes > 0 && !client.preferences().noEvict) {
                evictable.add(new Holder(client, bytes));
            }
        }
        evictable.sort(Comparator.comparingLong(Holder::bytes));
        while (held > limitBytes && !evictable.isEmpty()) {
            Holder largest = evictable.removeLast();
            held -= largest.bytes;
            evict(largest);
        }
    }

    private void evict(Holder holder) {
        Client client = holder.client;
        counters.increment(Counter.EVICTED_CLIENTS);
        server.log().log(
                INFO,
                "Evicting client id=%d addr=%s, which holds %d bytes of maxmemory-clients"
                        .formatted(client.id(), client.link().remoteAddress(), holder.bytes));
        client.link().close();
    }

    private static long countedBytes(Client client) {
        long bytes = client.hasLeft() || client.isReplaying() || client.isReplica() ? 0 : client.memoryBytes();
        return bytes < FEWEST_BYTES ? 0 : bytes;
    }
}
