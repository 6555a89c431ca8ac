package dev.cinnabar.persistence.aof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * A workload that shows any write that is lost, doubled or half applied. Each step of an account adds one to its counter,
 * its list and the total, by a transaction or a script. The ledger remembers the highest count that any client was told.
 */
final class Ledger {
    static final int ACCOUNTS = 3;

    private static final String SCRIPT = "local n = redis.call('incr', KEYS[1]) redis.call('rpush', KEYS[2], 'x')"
            + " redis.call('incr', 'total') return n";

    private final AtomicLongArray seen = new AtomicLongArray(ACCOUNTS);

    /** Returns false if the server refused. */
    boolean step(RespClient client, int account, boolean byScript) {
        Reply reply;
        if (byScript) {
            reply = client.call("EVAL", SCRIPT, 2, "count" + account, "list" + account);
        } else {
            client.queue("MULTI");
            client.queue("INCR", "count" + account);
            client.queue("RPUSH", "list" + account, "x");
            client.queue("INCR", "total");
            client.queue("EXEC");
            IntStream.range(0, 4).forEach(_ -> client.read());
            reply = client.read();
        }
        if (reply.isError()) {
            assertThat(reply.text()).containsAnyOf("MISCONF", "EXECABORT");
            return false;
        }
        seen.accumulateAndGet(account, (byScript ? reply : reply.get(0)).integer(), Math::max);
        return true;
    }

    void look(RespClient client, int account) {
        seen.accumulateAndGet(account, number(client, "count" + account), Math::max);
    }

    List<Long> seen() {
        return IntStream.range(0, ACCOUNTS).mapToObj(seen::get).toList();
    }

    static void verify(RespClient client, List<Long> atLeast, String context) {
        long total = 0;
        for (int account = 0; account < ACCOUNTS; account++) {
            long count = number(client, "count" + account);
            assertThat(count).as("count, " + context).isGreaterThanOrEqualTo(atLeast.get(account));
            assertThat(client.call("LLEN", "list" + account).integer())
                    .as("list, " + context)
                    .isEqualTo(count);
            total += count;
        }
        assertThat(number(client, "total")).as("total, " + context).isEqualTo(total);
    }

    private static long number(RespClient client, String key) {
        Reply reply = client.call("GET", key);
        return reply.isNull() ? 0 : Long.parseLong(reply.text());
    }
}
