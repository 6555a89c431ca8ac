package dev.cinnabar.commands;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The decision to stop one server. Any thread may take it, and the first counts. */
public final class Lifetime {
    private final CompletableFuture<@Nullable Throwable> end = new CompletableFuture<>();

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
