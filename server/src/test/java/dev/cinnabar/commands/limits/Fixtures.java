package dev.cinnabar.commands.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import java.util.function.IntFunction;

/** What the tests of memory limits share. */
final class Fixtures {
    private Fixtures() {}

    /** Sends so many requests at once, none of which may fail. */
    static void pipeline(RespClient client, int count, IntFunction<String> request) {
        for (int i = 0; i < count; i++) {
            client.queue((Object[]) request.apply(i).split(" ", -1));
        }
        for (int i = 0; i < count; i++) {
            assertThat(client.read().toString()).doesNotStartWith("-");
        }
    }

    static long info(RespClient client, String field) {
        return client.call("INFO", "everything")
                .text()
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.substring(field.length() + 1)))
                .findFirst()
                .orElseThrow();
    }
}
