package dev.cinnabar.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.cinnabar.clients.Application.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real workers of four job queues, which {@code .ci/run} installs. The errors allowed are those that Redis gives them too. */
@Tag("peer")
class JobQueuesTest {
    /** One that has Celery and RQ. */
    private static final String PYTHON = System.getenv().getOrDefault("QUEUES_PYTHON", "python3");

    @TempDir
    private Path scratch;

    @Test
    void bullMq() throws Exception {
        Outcome outcome = new Application("bullmq", "node", "jobs.mjs").run(scratch);
        assertThat(outcome.lines())
                .containsExactly(
                        "priorities: 1 3 5 9",
                        "waited out its delay: true",
                        "succeeded at attempt: 3",
                        "gave up with: not this time",
                        "total of its children: 2686700",
                        "workers: 1",
                        "{\"completed\":207,\"failed\":1,\"active\":0,\"delayed\":0,\"prioritized\":0}");
        assertThat(outcome.errors())
                .as("one refused CLIENT MAINT_NOTIFICATIONS for each connection")
                .containsExactly(entry("ERR", 5));
    }

    @Test
    void celery() throws Exception {
        Outcome outcome = new Application("celery", PYTHON, "-u", "jobs.py").run(scratch);
        assertThat(outcome.lines())
                .containsExactly(
                        "priorities: 0 3 6 9",
                        "group in order: True",
                        "chain: 256",
                        "chord: 42925",
                        "chord with a failure: ChordError",
                        "succeeded at attempt: 3",
                        "gave up with: ValueError('not this time')",
                        "waited out its delay: True",
                        "answered a broadcast: pool@test single@test",
                        "squares counted: 254",
                        "revoked: TaskRevokedError",
                        "from an added queue: 49",
                        "finished while stopping: awake",
                        "exit codes: 0 0",
                        "left in the broker: 0");
        assertThat(outcome.errors().keySet()).isSubsetOf("NOSCRIPT"); // It tries a script before it loads it.
    }

    @Test
    void rq() throws Exception {
        Outcome outcome = new Application("rq", PYTHON, "-u", "jobs.py").run(scratch);
        assertThat(outcome.lines())
                .containsExactly(
                        "before its dependencies: deferred",
                        "priorities: front high low",
                        "results in order: True",
                        "after its dependencies: 73810",
                        "succeeded at attempt: 3",
                        "gave up with: ValueError: not this time",
                        "requeued: 4",
                        "waited out its delay: True",
                        "workers: both single",
                        "told to stop: stopped",
                        "finished while stopping: awake",
                        "exit codes: 0 0",
                        "finished: 68",
                        "failed: 1",
                        "left: 0 jobs and 0 workers");
        assertThat(outcome.errors()).isEmpty();
    }

    @Test
    void sidekiq() throws Exception {
        Outcome outcome = new Application("sidekiq", "ruby", "jobs.rb").run(scratch);
        assertThat(outcome.lines())
                .containsExactly(
                        "waiting: default=1 high=1 low=1 scheduled=1",
                        "priorities: high default low",
                        "threads: 1 8",
                        "each ran once: true",
                        "succeeded at attempt: 3",
                        "gave up with: not this time",
                        "waited out its delay: true",
                        "exit codes: 0 0",
                        "finished while stopping: 0.5",
                        "put back: [[1000]]",
                        "processed=2012 failed=6 dead_size=1 retry_size=0 scheduled_size=0 processes_size=0");
        assertThat(outcome.errors()).isEmpty();
    }
}
