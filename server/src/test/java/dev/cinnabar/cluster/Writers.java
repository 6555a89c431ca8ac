package dev.cinnabar.cluster;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Keeps writing to some slots, following redirections. Each write's reply tells how many came before it on that key, which a
 * model must agree with, so one that is lost or doubled shows at the key's next write.
 */
final class Writers implements AutoCloseable {
    static final int FIRST_SLOT = 100;
    static final int LAST_SLOT = 139;
    static final List<String> TAGS = IntStream.iterate(0, i -> i + 1)
            .mapToObj(i -> "{" + i + "}")
            .filter(tag -> slotOf(tag) >= FIRST_SLOT && slotOf(tag) <= LAST_SLOT + 10)
            .limit(50)
            .toList();

    private static final String KINDS = "slhzt";
    private static final String SCRIPT = "redis.call('incrby', KEYS[1], 3) return redis.call('decrby', KEYS[1], 2)";

    private final long seed = System.nanoTime();
    private final Map<Integer, RespClient> clients = new HashMap<>();
    private final Map<String, Long> model = new HashMap<>();
    private final AtomicLong writes = new AtomicLong();
    private final CompletableFuture<Void> run;
    private final int port;
    private volatile boolean stopping;

    Writers(int port) {
        this.port = port;
        run = CompletableFuture.runAsync(this::write, task -> new Thread(task).start());
        awaitMore();
    }

    static int slotOf(String key) {
        return HashSlots.of(Slice.of(key));
    }

    void awaitMore() {
        long wanted = writes.get() + 200;
        await("more is written", () -> writes.get() > wanted || run.isDone());
    }

    /** Stops, and checks every key once more. */
    @Override
    public void close() {
        stopping = true;
        run.join();
        List.copyOf(model.keySet()).forEach(this::writeTo);
        clients.values().forEach(RespClient::close);
    }

    private void write() {
        for (Random random = new Random(seed); !stopping; writes.incrementAndGet()) {
            writeTo(KINDS.charAt(random.nextInt(KINDS.length())) + TAGS.get(random.nextInt(TAGS.size())));
        }
    }

    private void writeTo(String key) {
        long expected = model.merge(key, 1L, Long::sum);
        Reply reply = switch (key.charAt(0)) {
            case 's' -> call("INCR", key);
            case 'l' -> call("RPUSH", key, expected);
            case 'h' -> call("HINCRBY", key, "field", 1);
            case 'z' -> call("ZINCRBY", key, 1, "member");
            default -> call("EVAL", SCRIPT, 1, key);
        };
        assertThat(reply.text()).as("%s, seed %d", key, seed).isEqualTo(Long.toString(expected));
    }

    private Reply call(Object... command) {
        Reply reply = client(port).call(command);
        while (reply.isError() && Objects.requireNonNull(reply.text()).matches("(MOVED|ASK) .*")) {
            RespClient next = client(Integer.parseInt(reply.text().replaceAll(".*:", "")));
            if (reply.text().startsWith("ASK")) {
                next.call("ASKING");
            }
            reply = next.call(command);
        }
        return reply;
    }

    private RespClient client(int at) {
        return clients.computeIfAbsent(at, RespClient::new);
    }
}
