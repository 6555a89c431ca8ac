package dev.cinnabar.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.LocalDate;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.resps.Tuple;

class CountsTest extends OnServer {
    @Test
    void aWorseScoreDoesNotReplaceTheBest() {
        Leaderboard board = new Leaderboard(redis, "scores");
        board.submit("ada", 90);
        board.submit("bob", 50);
        board.submit("ada", 10);
        assertThat(board.top(1)).containsExactly(new Tuple("ada", 90.0));
        assertThat(board.top(0)).isEmpty();
    }

    @Test
    void equalScoresShareAPlace() {
        Leaderboard board = new Leaderboard(redis, "scores");
        Map.of("ada", 90, "bob", 70, "cy", 70, "di", 10).forEach(board::submit);
        assertThat(Stream.of("ada", "bob", "cy", "di", "nobody")
                        .map(player -> board.place(player).orElse(0L)))
                .containsExactly(1L, 2L, 2L, 4L, 0L);
    }

    @Test
    void aVisitorWhoReturnsCountsOnce() {
        Visitors visitors = new Visitors(redis, "shop");
        LocalDate first = LocalDate.of(2030, 1, 1);
        for (int day = 0; day < 3; day++) {
            Stream<String> names =
                    IntStream.range(day * 1000, day * 1000 + 5000).mapToObj(n -> "visitor" + n);
            visitors.saw(first.plusDays(day), names.toArray(String[]::new));
        }
        assertThat(visitors.between(first, first.plusDays(2))).isCloseTo(7000, withinPercentage(2));
    }
}
