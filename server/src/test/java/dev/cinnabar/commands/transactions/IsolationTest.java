package dev.cinnabar.commands.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Clients on four loops work on the same few keys. A deadlock shows as a client's read timing out. */
class IsolationTest {
    private static final int CLIENTS = 12;
    private static final int STEPS = 600;
    private static final int KEYS = 6;
    private static final int TOKENS = 4;

    private static final String ALL_ACCOUNTS = all("account:%d");
    private static final String TRANSFER = """
            redis.call('DECRBY', 'account:' .. ARGV[1], ARGV[3])
            redis.call('INCRBY', 'account:' .. ARGV[2], ARGV[3])
            local token = redis.call('LPOP', 'queue:' .. ARGV[1])
            if token then redis.call('RPUSH', 'queue:' .. ARGV[2], token) end
            redis.call('RPUSH', 'fleeting', 'by script')
            return redis.call('DEL', 'fleeting')
            """;
    private static final String AUDIT = """
            local money, tokens = 0, 0
            for i = 0, ARGV[1] - 1 do
              money = money + redis.call('GET', 'account:' .. i)
              tokens = tokens + redis.call('LLEN', 'queue:' .. i)
            end
            return {money, tokens}
            """;

    private final TestServer server = new TestServer();
    private final AtomicInteger jobsMade = new AtomicInteger();
    private final Queue<String> jobsTaken = new ConcurrentLinkedQueue<>();

    @AfterEach
    void close() {
        server.close();
    }

    /** The accounts sum to zero, the queues hold all tokens, the mirrors agree, and "fleeting" is never seen. */
    @Test
    void noChangeIsSeenHalfDone() throws Exception {
        RespClient owner = server.connect();
        owner.ask("MSET " + all("account:%d 0") + " " + all("mirror:%d 0"));
        owner.ask("RPUSH queue:0" + " token".repeat(TOKENS));
        List<BiConsumer<RespClient, Random>> actions = List.of(
                this::transferInTransaction,
                this::transferUnderWatch,
                this::transferInScript,
                this::moveTokenOrWait,
                this::setMirrors,
                this::makeJobs,
                this::takeJobOrWait,
                this::auditByCommand,
                this::auditInTransaction,
                this::auditInScript);

        onEachClient(CLIENTS, (client, seed) -> {
            Random random = new Random(seed);
            for (int step = 0; step < STEPS; step++) {
                actions.get(random.nextInt(actions.size())).accept(client, random);
            }
        });

        auditInTransaction(owner, new Random(0));
        jobsTaken.addAll(owner.call("LRANGE", "jobs", 0, -1).texts());
        jobsTaken.addAll(owner.call("ZRANGE", "ranked", 0, -1).texts());
        assertThat(jobsTaken).hasSize(jobsMade.get()).doesNotHaveDuplicates();
    }

    @Test
    void ofTwoTransactionsThatWatchEachOthersKeyExactlyOneCommits() throws Exception {
        int rounds = 2000;
        CyclicBarrier bothWatch = new CyclicBarrier(2);
        Queue<Integer> committed = new ConcurrentLinkedQueue<>();
        onEachClient(2, (client, side) -> {
            for (int round = 0; round < rounds; round++) {
                client.ask("WATCH " + round + ":" + (1 - side));
                bothWatch.await(30, TimeUnit.SECONDS);
                // With DBSIZE the transaction roams, and takes its locks late.
                String last = (round >> side) % 2 == 0 ? "PING" : "DBSIZE";
                if (!transact(client, "SET " + round + ":" + side + " 1", last).isNull()) {
                    committed.add(round);
                }
            }
        });
        assertThat(committed).hasSize(rounds).doesNotHaveDuplicates();
    }

    private void transferInTransaction(RespClient client, Random random) {
        int from = random.nextInt(KEYS);
        int to = random.nextInt(KEYS);
        int amount = random.nextInt(100);
        Reply replies = transact(
                client,
                "DECRBY account:" + from + " " + amount,
                "RPUSH fleeting by-transaction",
                "LMOVE queue:" + from + " queue:" + to + " LEFT RIGHT",
                "DEL fleeting",
                "INCRBY account:" + to + " " + amount);
        assertThat(replies.get(3)).hasToString(":1");
    }

    private void transferUnderWatch(RespClient client, Random random) {
        int first = random.nextInt(KEYS);
        String from = "account:" + first;
        String to = "account:" + (first + random.nextInt(1, KEYS)) % KEYS;
        client.call("WATCH", from, to);
        Reply balances = client.call("MGET", from, to);
        transact(
                client,
                "MSET %s %d %s %d"
                        .formatted(
                                from,
                                balances.get(0).integer() - 7,
                                to,
                                balances.get(1).integer() + 7));
    }

    private void transferInScript(RespClient client, Random random) {
        assertThat(client.call("EVAL", TRANSFER, 0, random.nextInt(KEYS), random.nextInt(KEYS), random.nextInt(100)))
                .hasToString(":1");
    }

    private void moveTokenOrWait(RespClient client, Random random) {
        assertThat(client.ask("BLMOVE queue:%d queue:%d LEFT RIGHT 0.005"
                        .formatted(random.nextInt(KEYS), random.nextInt(KEYS))))
                .isIn("token", "*nil");
    }

    private void setMirrors(RespClient client, Random random) {
        assertThat(client.ask("MSET " + all("mirror:%d " + random.nextInt()))).isEqualTo("+OK");
    }

    private void makeJobs(RespClient client, Random random) {
        int job = jobsMade.incrementAndGet();
        transact(client, random.nextBoolean() ? "RPUSH jobs " + job : "ZADD ranked 0 " + job);
    }

    private void takeJobOrWait(RespClient client, Random random) {
        Reply taken = client.call((Object[])
                (random.nextBoolean() ? "BLPOP fleeting jobs 0.005" : "BZPOPMIN ranked 0.005").split(" ", -1));
        if (!taken.isNull()) {
            assertThat(taken.get(0).text()).isIn("jobs", "ranked");
            jobsTaken.add(taken.get(1).text());
        }
    }

    private void auditByCommand(RespClient client, Random random) {
        Reply values = client.call((Object[]) ("MGET " + ALL_ACCOUNTS + " " + all("mirror:%d")).split(" ", -1));
        assertThat(sum(values.items().subList(0, KEYS))).isZero();
        assertThat(new HashSet<>(values.items().subList(KEYS, 2 * KEYS))).hasSize(1);
    }

    private void auditInTransaction(RespClient client, Random random) {
        List<String> requests = new ArrayList<>();
        IntStream.range(0, KEYS).forEach(key -> requests.add("GET account:" + key));
        IntStream.range(0, KEYS).forEach(key -> requests.add("LLEN queue:" + key));
        requests.add(random.nextBoolean() ? "EXISTS fleeting" : "PUBLISH roaming now");
        List<Reply> replies = transact(client, requests.toArray(String[]::new)).items();
        assertThat(sum(replies.subList(0, KEYS))).isZero();
        assertThat(sum(replies.subList(KEYS, 2 * KEYS))).isEqualTo(TOKENS);
        assertThat(replies.getLast().integer()).isZero();
    }

    private void auditInScript(RespClient client, Random random) {
        assertThat(client.call("EVAL", AUDIT, 0, KEYS)).hasToString("[:0, :" + TOKENS + "]");
    }

    private static Reply transact(RespClient client, String... requests) {
        client.sendRaw("MULTI\n" + String.join("\n", requests) + "\nEXEC\n");
        for (int skipped = 0; skipped <= requests.length; skipped++) {
            assertThat(client.read().isError()).isFalse();
        }
        return client.read();
    }

    private static long sum(List<Reply> numbers) {
        return numbers.stream().mapToLong(Reply::integer).sum();
    }

    private static String all(String format) {
        return String.join(
                " ", IntStream.range(0, KEYS).mapToObj(format::formatted).toList());
    }

    private interface Work {
        void run(RespClient client, int number) throws Exception;
    }

    private void onEachClient(int count, Work work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<Future<?>> results = new ArrayList<>();
            for (int number : IntStream.range(0, count).toArray()) {
                RespClient client = server.connect();
                results.add(threads.submit(() -> {
                    work.run(client, number);
                    return null;
                }));
            }
            for (Future<?> result : results) {
                result.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
