package dev.cinnabar.sentinel;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queue of notification and reconfiguration scripts. One that exits with 1, or by a signal, is tried again later. */
final class Scripts {
    /** Past it, the oldest job that is not running is dropped. */
    static final int MOST_JOBS = 256;

    static final int MOST_RUNNING = 16;
    static final int MOST_ATTEMPTS = 10;
    private static final int SIGNALLED = 128;

    static final class Job {
        final List<String> command;
        Environment.@Nullable Child child;

        /** When it may start or, if it runs, when it did. */
        long startAt;

        int attempts;
        private boolean killed;

        private Job(List<String> command) {
            this.command = command;
        }
    }

    final List<Job> jobs = new ArrayList<>();
    private final Sentinel sentinel;

    Scripts(Sentinel sentinel) {
        this.sentinel = sentinel;
    }

    void add(String path, List<String> arguments) {
        jobs.add(new Job(Stream.concat(Stream.of(path), arguments.stream()).toList()));
        if (jobs.size() > MOST_JOBS) {
            jobs.stream().filter(job -> job.child == null).findFirst().ifPresent(jobs::remove);
        }
    }

    long running() {
        return jobs.stream().filter(job -> job.child != null).count();
    }

    void tick() {
        for (Job job : jobs) {
            long waited = sentinel.clock.since(job.startAt);
            if (job.child == null && waited >= 0 && running() < MOST_RUNNING) {
                job.startAt = sentinel.clock.now();
                job.attempts++;
                job.killed = false;
                job.child = sentinel.environment.launch(job.command, status -> ended(job, status));
            } else if (job.child != null && !job.killed && waited > sentinel.period(Option.SCRIPT_MAX_RUNTIME)) {
                sentinel.warn("-script-timeout", job.command.getFirst() + " " + job.child.pid());
                job.killed = true;
                job.child.kill().run();
            }
        }
    }

    private void ended(Job job, int status) {
        sentinel.clock.read();
        job.child = null;
        if ((status == 1 || status > SIGNALLED) && job.attempts < MOST_ATTEMPTS) {
            job.startAt = sentinel.clock.now() + (sentinel.period(Option.SCRIPT_RETRY_DELAY) << (job.attempts - 1));
            return;
        }
        jobs.remove(job);
        if (status != 0) {
            String signalAndCode = status > SIGNALLED ? (status - SIGNALLED) + " 0" : "0 " + status;
            sentinel.warn("-script-error", job.command.getFirst() + " " + signalAndCode);
        }
    }
}
