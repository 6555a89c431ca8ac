package dev.cinnabar.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TourTest {
    @Test
    void printsWhatEachRecipeDoes() throws InterruptedException {
        List<String> lines = new ArrayList<>();
        Tour.run(lines::add);
        assertThat(String.join("\n", lines)).isEqualTo("""
                lock: working with token 1
                lock: a rival gets Optional.empty, and renewing gives true
                reliable queue: welcome Ada
                delay queue: Optional[now], then Optional.empty
                priority queue: Optional[outage], then Optional[typo]
                sliding window: [true, true, false, false]
                token bucket: [true, true, true, false]
                leaderboard: [[ada,90.0], [bob,70.0]], and bob's place is Optional[2]
                visitors: 3 in the week
                cache-aside: the database is asked for 7
                cache-aside: [Optional[teapot], Optional[teapot], Optional.empty]
                two-level cache: festina lente, local hits: 1""");
    }
}
