package dev.cinnabar.commands;

import java.io.Closeable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The decision to stop one server. Any thread may take it, and the first counts. */
public final class Lifetime {
    private final CompletableFuture<@Nullable Throwable> end = new CompletableFuture<>();

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final List<Closeable> resources = new CopyOnWriteArrayList<>();

    /** Starts a thread that closing the server waits for. So the task must return soon after the decision. */
    public Thread startThread(String name, Runnable task) {
        Thread thread = Thread.ofPlatform().name(name).daemon().unstarted(() -> {
            try {
                task.run();
            } finally {
                threads.remove(Thread.currentThread());
            }
        });
        threads.add(thread);
        thread.start();
        return thread;
    }

    /** Those of {@link #startThread} that have not ended. */
    public Set<Thread> threads() {
        return Set.copyOf(threads);
    }

    /** Has the resource closed once all threads have ended. Any thread may call it. */
    public void closeAtEnd(Closeable resource) {
        resources.add(resource);
    }

    public List<Closeable> resources() {
        return List.copyOf(resources);
    }

    public void stop() {
        end.complete(null);
    }

    /** Stops because the data can no longer be trusted. */
    public void fail(Throwable fault) {
        end.complete(fault);
    }

    public boolean isOver() {
        return end.isDone();
    }

    /** For long work, which {@link CancellationException} ends once the decision is taken. */
    public void requireRunning() {
        if (isOver()) {
            throw new CancellationException("the server is stopping");
        }
    }

    /** The action runs on the thread that decides, so it must not wait. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void whenOver(Runnable action) {
        end.thenRun(action);
    }

    /** Waits for the decision, and returns the fault behind it, if there was one. */
    public @Nullable Throwable await() {
        return end.join();
    }
}
