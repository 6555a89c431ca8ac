package dev.cinnabar.app.proxy.core;

import static java.lang.System.Logger.Level.ERROR;

import dev.cinnabar.engine.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The loops, and the pools that they serve. Closing it ends all its threads. */
public final class Proxy implements AutoCloseable {
    /** The launcher lets the heap have half of the machine's memory, and a byte in a buffer may cost several. */
    public static final long DEFAULT_BUFFER_BYTES = Runtime.getRuntime().maxMemory() / 4;

    private final Transport transport;
    private final System.Logger log;
    private final List<Loop> loops = new ArrayList<>();
    private final List<Pool> pools = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Throwable> fault = new CompletableFuture<>();

    /** For what would hold a loop up: resolving names, and the arithmetic of TLS handshakes. */
    private final ExecutorService helpers = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("cinnabar-proxy-helper").factory());

    /** All connections together may hold {@code mostBufferBytes}. */
    public Proxy(int threads, long mostBufferBytes, Transport transport, System.Logger log) {
        if (transport == Transport.IO_URING) {
            throw new IllegalArgumentException("a loop's sockets take turns at one buffer, so its transport must poll");
        }
        this.transport = transport;
        this.log = log;
        Budget budget = new Budget(mostBufferBytes, threads, loops);
        while (loops.size() < threads) {
            loops.add(new Loop(loops.size(), transport, helpers, budget));
        }
        for (Loop loop : loops) {
            loop.thread().setUncaughtExceptionHandler((_, cause) -> {
                log.log(ERROR, "An event loop failed", cause);
                fault.complete(cause);
            });
            loop.thread().start();
        }
    }

    /** The pool serves nobody until it has been given a router and an address, in that order. */
    public Pool newPool(String name, Protocol protocol, PoolOptions options) {
        Pool pool = new Pool(this, name, protocol, options);
        pools.add(pool);
        return pool;
    }

    public List<Pool> pools() {
        return List.copyOf(pools);
    }

    /** Completes if a loop dies, after which the program should end. */
    public CompletableFuture<Throwable> fault() {
        return fault;
    }

    @Override
    public void close() {
        if (!fault.isDone()) {
            pools.forEach(Pool::close);
        }
        loops.forEach(Loop::stop);
        try {
            for (Loop loop : loops) {
                loop.thread().join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        helpers.shutdownNow();
    }

    List<Loop> loops() {
        return loops;
    }

    Transport transport() {
        return transport;
    }

    Executor helpers() {
        return helpers;
    }

    System.Logger log() {
        return log;
    }

    void forget(Pool pool) {
        pools.remove(pool);
    }
}
