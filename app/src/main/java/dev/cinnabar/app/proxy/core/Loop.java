package dev.cinnabar.app.proxy.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.engine.ArrayPool;
import dev.cinnabar.engine.Arrivals;
import dev.cinnabar.engine.Transport;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread with its clients and links, of all pools. Each turn reads what has arrived, dispatches the requests, and then
 * writes once to each socket that has something coming.
 */
final class Loop {
    static final int KEEPALIVE_SECONDS = 300;

    /** How long replies may wait for those of the requests that came with them. */
    private static final long LINGER_NANOS = MILLISECONDS.toNanos(1);

    /** With this many requests at the servers, they have work for longer than a nap, and their replies can gather meanwhile. */
    private static final int BUSY_REQUESTS = 128;

    /** The same for large values, which count as being under way for some turns after one has passed. */
    private static final int BUSY_LARGE_REQUESTS = 16;

    private static final int TURNS_AFTER_LARGE = 16;

    /** Linux adds about 50 µs. */
    private static final long NAP_NANOS = 10_000;

    private static final long TRIM_MILLIS = 5000;

    private final Budget budget;
    private final Set<Budget.Holder> holders = new HashSet<>();
    private final ReadBuffers readBuffers;
    private final Thread thread;
    private final ManualIoEventLoop io;
    private final Dialer dialer;
    private final ArrayPool arrays = new ArrayPool();
    private final Queue<Client> toServe = new ArrayDeque<>();
    private final Queue<Runnable> afterServing = new ArrayDeque<>();
    private final Queue<Link> linksToFlush = new ArrayDeque<>();
    private final Queue<Client> clientsToFlush = new ArrayDeque<>();
    private final List<Client> lingering = new ArrayList<>();
    private long bytesUntilCensus;
    private int requestsUnderWay;
    private int largeTurnsLeft;
    private boolean justNapped;
    private int stillLingering;
    private long lingerEndNanos;
    private volatile boolean stopping;

    Loop(int index, Transport transport, Executor helpers, Budget budget) {
        this.budget = budget;
        readBuffers = new ReadBuffers(budget.sharedBytesForEachLoop());
        thread = new FastThreadLocalThread(this::run, "cinnabar-proxy-" + index);
        thread.setDaemon(true);
        io = new ManualIoEventLoop(thread, transport.newHandlerFactory());
        dialer = new Dialer(this, transport, helpers);
    }

    Thread thread() {
        return thread;
    }

    Dialer dialer() {
        return dialer;
    }

    ArrayPool arrays() {
        return arrays;
    }

    ReadBuffers readBuffers() {
        return readBuffers;
    }

    /** Any thread may call it. See {@link Arrivals#handOver}. */
    void takeOver(Channel accepted, boolean encrypted, ChannelFutureListener greeter) {
        chooseBuffers(accepted, encrypted);
        Arrivals.handOver(accepted, io, greeter);
    }

    /** TLS keeps what it has read until a record is whole, and so needs buffers of its own. */
    void chooseBuffers(Channel channel, boolean encrypted) {
        channel.config()
                .setRecvByteBufAllocator(
                        encrypted ? new AdaptiveRecvByteBufAllocator(512, 4096, 256 * 1024) : readBuffers);
    }

    /** Any thread may call it. */
    ChannelFuture register(Channel channel) {
        return ((EventLoopGroup) io).register(channel);
    }

    /** Any thread may call it. */
    void execute(Runnable task) {
        try {
            io.execute(task);
        } catch (RejectedExecutionException stopped) {
            // Its sockets are gone, and with them the point of any task.
        }
    }

    Future<?> after(long millis, Runnable task) {
        return io.schedule(task, millis, MILLISECONDS);
    }

    /** Its clients and links that are open. */
    Set<Budget.Holder> holders() {
        return holders;
    }

    /** For bytes that have entered a connection's buffers. */
    void countBuffered(int bytes) {
        if (bytes >= Rope.LEAST_SHARED_BYTES) {
            largeTurnsLeft = TURNS_AFTER_LARGE;
        }
        bytesUntilCensus -= bytes;
        if (bytesUntilCensus < 0) {
            bytesUntilCensus = budget.strideBytes();
            budget.check();
        }
    }

    /** For those on shared links, which are soon answered. */
    void countRequestsUnderWay(int change) {
        requestsUnderWay += change;
    }

    void serveLater(Client client) {
        if (!client.queued) {
            client.queued = true;
            toServe.add(client);
        }
    }

    /** For the news that a client is gone, which may arrive together with its last requests. */
    void afterServing(Client client, Runnable action) {
        if (client.queued) {
            afterServing.add(action);
        } else {
            action.run();
        }
    }

    void flushLater(Link link) {
        linksToFlush.add(link);
    }

    /** At the end of this turn. */
    void flushLater(Client client) {
        if (!client.unflushed) {
            client.unflushed = true;
            clientsToFlush.add(client);
        }
    }

    /** Within {@link #LINGER_NANOS}. */
    void flushSoon(Client client) {
        if (!client.lingering) {
            client.lingering = true;
            if (stillLingering++ == 0) {
                lingerEndNanos = System.nanoTime() + LINGER_NANOS;
            }
            lingering.add(client);
        }
    }

    /** Any thread may call it. */
    void stop() {
        stopping = true;
        io.wakeup();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void run() {
        io.scheduleWithFixedDelay(this::trim, TRIM_MILLIS, TRIM_MILLIS, MILLISECONDS);
        while (!stopping) {
            read();
            serve();
            flush();
        }
        io.shutdownGracefully(0, 0, MILLISECONDS);
        while (!io.isTerminated()) {
            io.runNow();
        }
        readBuffers.close();
    }

    private void trim() {
        arrays.trim();
        readBuffers.trim();
    }

    private void read() {
        largeTurnsLeft = Math.max(0, largeTurnsLeft - 1);
        if (!toServe.isEmpty() || !linksToFlush.isEmpty()) {
            io.runNow();
        } else if (requestsUnderWay >= (largeTurnsLeft > 0 ? BUSY_LARGE_REQUESTS : BUSY_REQUESTS) && !justNapped) {
            napIfNothingIsReady();
        } else {
            justNapped = false;
            io.run(stillLingering == 0 ? 0 : Math.max(1, lingerEndNanos - System.nanoTime()));
        }
    }

    /** That saves waking for each packet of a server that sends many small ones. */
    private void napIfNothingIsReady() {
        if (io.runNow() == 0) {
            LockSupport.parkNanos(NAP_NANOS);
            justNapped = true;
        }
    }

    /** A fault, or a request too large for the heap, costs only the client that met it. */
    private void serve() {
        for (Client client; (client = toServe.poll()) != null; ) {
            client.queued = false;
            try {
                client.serve();
            } catch (RuntimeException | OutOfMemoryError fault) {
                client.abandon(fault);
            }
        }
        for (Runnable action; (action = afterServing.poll()) != null; ) {
            action.run();
        }
    }

    /** Sending takes a copy, and one that there is no room for costs only its connection. */
    private void flush() {
        for (Link link; (link = linksToFlush.poll()) != null; ) {
            try {
                link.flush();
            } catch (RuntimeException | OutOfMemoryError fault) {
                link.abandon(fault);
            }
        }
        if (stillLingering > 0 && System.nanoTime() - lingerEndNanos >= 0) {
            lingering.stream().filter(client -> client.lingering).forEach(this::flushLater);
        }
        for (Client client; (client = clientsToFlush.poll()) != null; ) {
            client.unflushed = false;
            if (client.lingering) {
                client.lingering = false;
                stillLingering--;
            }
            try {
                client.flush();
            } catch (RuntimeException | OutOfMemoryError fault) {
                client.abandon(fault);
            }
        }
        if (stillLingering == 0) {
            lingering.clear();
        }
    }
}
