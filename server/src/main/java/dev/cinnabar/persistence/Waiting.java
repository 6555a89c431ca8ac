package dev.cinnabar.persistence;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * How a background thread waits for the loops, which complete nothing once they have stopped. A wait ends in {@link
 * CancellationException} if the server stops or the work is cancelled, and in {@link IOException} if anything fails.
 */
public final class Waiting {
    private static final long NAP_MILLIS = 20;

    public interface Task<T> {
        T run(Workspace workspace) throws IOException;
    }

    private Waiting() {}

    /** Runs the task as if it were a roaming command. */
    public static <T> T onLoop(Server server, Task<T> task) throws IOException {
        CompletableFuture<T> result = new CompletableFuture<>();
        server.roam(workspace -> {
            try {
                result.complete(task.run(workspace));
            } catch (IOException problem) {
                result.completeExceptionally(problem);
            }
        });
        return until(server, result);
    }

    public static <T> T until(Server server, Future<T> result) throws IOException {
        while (true) {
            try {
                return result.get(NAP_MILLIS, MILLISECONDS);
            } catch (TimeoutException notYet) {
                server.lifetime().requireRunning();
            } catch (InterruptedException interrupted) {
                throw new InterruptedIOException("the thread was interrupted");
            } catch (ExecutionException failed) {
                throw failed.getCause() instanceof IOException problem ? problem : new IOException(failed.getCause());
            }
        }
    }
}
