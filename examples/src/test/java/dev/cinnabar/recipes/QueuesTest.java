package dev.cinnabar.recipes;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.UnifiedJedis;

class QueuesTest extends OnServer {
    private ReliableQueue worker(String name) {
        return new ReliableQueue(redis, "jobs", name, ofHours(1));
    }

    @Test
    void theJobOfAWorkerThatDiedGoesToAnother() {
        ReliableQueue dying = worker("dying");
        ReliableQueue other = worker("other");
        dying.add("job");
        assertThat(dying.poll()).isPresent();
        assertThat(other.poll()).isEmpty();

        pass(ofHours(2));
        assertThat(other.poll()).map(ReliableQueue.Job::payload).contains("job");
    }

    @Test
    void aFinishedJobIsGoneForGood() {
        ReliableQueue worker = worker("worker");
        worker.add("job");
        worker.finish(worker.poll().orElseThrow());
        pass(ofHours(2));
        assertThat(worker.poll()).isEmpty();
        assertThat(redis.xlen("jobs")).isZero();
    }

    @Test
    void delayedJobsComeWhenDueEvenIfTheyAreEqual() {
        DelayQueue queue = new DelayQueue(redis, "jobs");
        queue.add("a:job", ofHours(3));
        queue.add("a:job", ofHours(1));
        assertThat(queue.poll()).isEmpty();
        for (int i = 0; i < 2; i++) {
            pass(ofHours(2));
            assertThat(queue.poll()).contains("a:job");
            assertThat(queue.poll()).isEmpty();
        }
    }

    @Test
    void twoWorkersNeverGetTheSameDelayedJob() {
        DelayQueue rival = new DelayQueue(redis, "jobs");
        rival.add("job", Duration.ZERO);
        List<String> taken = new ArrayList<>();
        UnifiedJedis raced = afterEachCommand(() -> rival.poll().ifPresent(taken::add));
        new DelayQueue(raced, "jobs").poll().ifPresent(taken::add);
        assertThat(taken).containsExactly("job");
    }

    @Test
    void urgentJobsComeFirstAndEqualOnesInOrder() {
        PriorityQueue queue = new PriorityQueue(redis, "jobs");
        List<String> routine = List.of("z", "y", "y", "x:1", "w", "v", "u", "t", "s", "r", "q");
        routine.forEach(job -> queue.add(job, 1));
        queue.add("urgent", 2);
        assertThat(queue.poll()).contains("urgent");
        routine.forEach(job -> assertThat(queue.poll()).contains(job));
        assertThat(queue.poll()).isEmpty();
    }
}
