package dev.cinnabar.persistence.aof;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.InfoSection.Fields;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.stats.Counter;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to {@link Rewrite}, and does so on a thread of its own: on request, when the files have grown, and when the
 * log has no file to go to. That thread also retries the backlog. Thread-safe.
 */
final class Rewriter {
    private static final long TICK_MILLIS = 100;
    private static final long LONGEST_WAIT_WITHOUT_FILE_MILLIS = 10_000;
    private static final long LONGEST_WAIT_MILLIS = 3_600_000;

    private final Server server;
    private final Appender appender;
    private final Progress progress;
    private final Timeline timeline;
    private @Nullable Folder folder;
    private boolean logging;
    private @Nullable CompletableFuture<@Nullable Void> request;

    /** Whether the request came while another snapshot was being taken. */
    private boolean queued;

    private @Nullable Rewrite running;
    private long sizeAfterRewrite;
    private int failuresInARow;
    private long failedMillis;
    private long lastSeconds = -1;

    Rewriter(Server server, Appender appender, Progress progress, Timeline timeline) {
        this.server = server;
        this.appender = appender;
        this.progress = progress;
        this.timeline = timeline;
    }

    synchronized void use(Folder next) {
        if (folder == null) {
            server.lifetime().startThread("cinnabar-aof-rewrite", this::work);
        }
        folder = next;
    }

    /** Cancels any rewrite, which was begun for the other case. */
    synchronized void setLogging(boolean on) {
        if (running != null) {
            running.cancel();
            running = null;
        }
        request = null;
        logging = on;
        // Without the increment, or the files of a server that is often restarted would never have doubled.
        sizeAfterRewrite = appender.earlierBytes();
    }

    /** The result is that of the next attempt. */
    synchronized CompletableFuture<?> request() {
        if (request == null) {
            request = new CompletableFuture<>();
            queued = Snapshots.of(server).isBusy();
            notifyAll();
        }
        return request;
    }

    synchronized boolean isScheduled() {
        return queued && (request != null || (running != null && running.cutMillis() == Rewrite.NOT_CUT));
    }

    synchronized boolean isInProgress() {
        return (request != null || running != null) && !isScheduled();
    }

    synchronized long sizeAfterRewrite() {
        return sizeAfterRewrite;
    }

    synchronized void report(Fields fields) {
        fields.put("aof_rewrite_in_progress", isInProgress() ? 1 : 0);
        fields.put("aof_rewrite_scheduled", isScheduled() ? 1 : 0);
        fields.put("aof_last_rewrite_time_sec", lastSeconds);
        fields.put("aof_current_rewrite_time_sec", running == null ? -1 : secondsSinceCut(running));
        fields.put("aof_last_bgrewrite_status", failuresInARow == 0 ? "ok" : "err");
        fields.put("aof_rewrites", server.statistics().total(Counter.AOF_REWRITES));
        fields.put("aof_rewrites_consecutive_failures", failuresInARow);
    }

    /** Unless it is to be kept. */
    void deleteHistory(Folder within) {
        try {
            if (!server.config().get(Settings.AOF.keepHistory)) {
                within.deleteHistory();
            }
        } catch (IOException problem) {
            server.log().log(WARNING, "Cannot delete the replaced AOF files: " + ConfigException.reason(problem));
        }
    }

    private void work() {
        try {
            while (!server.lifetime().isOver()) {
                appender.retryBacklog();
                Attempt attempt = awaitAttempt();
                if (attempt != null) {
                    run(attempt);
                }
            }
        } catch (InterruptedException | RuntimeException | Error fault) {
            server.fail("Stopping, because rewriting the append only file failed", fault);
        }
    }

    private record Attempt(Rewrite rewrite, Folder folder, CompletableFuture<@Nullable Void> result) {}

    @SuppressWarnings("WaitNotInLoop") // The loop is its caller, which has work to do without the monitor.
    private synchronized @Nullable Attempt awaitAttempt() throws InterruptedException {
        if (request == null && !isDue()) {
            wait(TICK_MILLIS);
            return null;
        }
        queued = request != null && queued;
        running = new Rewrite(server, requireNonNull(folder), appender, timeline, logging);
        Attempt attempt = new Attempt(running, folder, request == null ? new CompletableFuture<>() : request);
        request = null;
        return attempt;
    }

    private boolean isDue() {
        if (!logging || server.store().isLoading()) {
            return false;
        }
        if (!appender.hasFile()) {
            return hasWaited(LONGEST_WAIT_WITHOUT_FILE_MILLIS);
        }
        long size = appender.fileBytes();
        long growth = size * 100 / Math.max(1, sizeAfterRewrite) - 100;
        int percentage = server.config().get(Settings.AOF.rewritePercentage);
        return percentage > 0
                && growth >= percentage
                && size > server.config().get(Settings.AOF.rewriteMinSize)
                && hasWaited(LONGEST_WAIT_MILLIS)
                && !Snapshots.of(server).isBusy();
    }

    /** The wait doubles with each failure. */
    private boolean hasWaited(long longestMillis) {
        long millis = Math.min(longestMillis, TICK_MILLIS << Math.min(failuresInARow, Integer.SIZE));
        return failuresInARow == 0 || Math.abs(now() - failedMillis) >= millis;
    }

    private void run(Attempt attempt) {
        System.Logger.Level level = server.store().isLoading() ? DEBUG : INFO; // The first base is part of the start.
        server.log().log(level, "Background append only file rewriting started");
        progress.setRewriting(true);
        try {
            attempt.rewrite.run();
            deleteHistory(attempt.folder);
            server.log().log(level, "Background AOF rewrite finished successfully");
            conclude(attempt.rewrite, true);
            attempt.result.complete(null);
        } catch (CancellationException cancelled) {
            server.log().log(INFO, "Background AOF rewrite cancelled");
            forget(attempt.rewrite);
            attempt.result.cancel(false);
        } catch (IOException problem) {
            server.log().log(WARNING, "Background AOF rewrite failed: " + ConfigException.reason(problem));
            appender.failIfAwaitingFile(problem);
            conclude(attempt.rewrite, false);
            attempt.result.completeExceptionally(problem);
        }
        progress.setRewriting(false);
    }

    private synchronized void conclude(Rewrite rewrite, boolean succeeded) {
        lastSeconds = secondsSinceCut(rewrite);
        failuresInARow = succeeded ? 0 : failuresInARow + 1;
        failedMillis = now();
        sizeAfterRewrite = succeeded ? appender.fileBytes() : sizeAfterRewrite;
        forget(rewrite);
    }

    private synchronized void forget(Rewrite rewrite) {
        if (rewrite.equals(running)) {
            running = null;
        }
    }

    private long secondsSinceCut(Rewrite rewrite) {
        return rewrite.cutMillis() == Rewrite.NOT_CUT ? -1 : (now() - rewrite.cutMillis()) / 1000;
    }

    private long now() {
        return server.store().clock().millis();
    }
}
