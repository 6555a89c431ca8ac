package dev.cinnabar.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LeftoversTest {
    /** A server takes 2 MB at the least, while Netty's pool may take a little more once. */
    private static final long SLACK_KILOBYTES = 1024;

    @Test
    @EnabledOnOs(OS.LINUX)
    void closingGivesBackThreadsFilesAndNativeMemory() throws IOException {
        List<String[]> rows = Leftovers.measure(20)
                .lines()
                .filter(line -> line.matches("\\| \\d.*"))
                .map(line -> line.split(" *\\| *", -1))
                .toList();
        String[] first = rows.getFirst();
        String[] last = rows.getLast();
        assertThat(last).startsWith("", "20", first[2], first[3]);
        assertThat(Long.parseLong(last[4])).isBetween(1L, Long.parseLong(first[4]) + SLACK_KILOBYTES);
    }
}
