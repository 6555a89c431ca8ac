package dev.cinnabar.persistence.aof;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** How a background thread waits for the loops. When the server stops, they throw {@link CancellationException}. */
final class Waiting {
    private static final long NAP_MILLIS = 50;

    interface Task<T> {
        T run(Workspace workspace) throws IOException;
    }

    private Waiting() {}

    /** Runs the task as if it were a roaming command. */
    static <T> T onLoop(Server server, Task<T> task) throws IOException {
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

    static <T> T until(Server server, Future<T> result) throws IOException {
        while (!server.lifetime().isOver()) {
            try {
                return result.get(NAP_MILLIS, MILLISECONDS);
            } catch (TimeoutException notYet) {
                // A loop that has stopped would never answer.
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                break;
            } catch (ExecutionException failed) {
                throw failed.getCause() instanceof IOException problem ? problem : new IOException(failed.getCause());
            }
        }
        throw new CancellationException("the server is stopping");
    }
}
