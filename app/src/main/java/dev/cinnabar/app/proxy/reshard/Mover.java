package dev.cinnabar.app.proxy.reshard;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Moves keys from one server to another, both behind their fences. Any number of movers may work on one key, and any of
 * them may stall or die between two steps:
 *
 * <pre>
 * 1. target: WATCH    2. source: DUMP    3. target: MULTI, RESTORE, EXEC    4. source: UNLINK
 * </pre>
 *
 * <p>Nobody writes the key on the source any more, and nobody uses it on the target until the source has been seen
 * without it. So if step 2 finds a value, every client's use of the key comes after step 1. A late step 3 then finds
 * its watch tripped or the key there, and neither overwrites a value nor brings a deleted key back.
 *
 * <p>A failover must not undo a step on which the next one rests. So the source's replicas are awaited after step 2,
 * which shows that the value is not a deposed primary's, and the target's after step 3.
 *
 * <p>MIGRATE is not used, as it blocks its source: two servers that send to each other would wait for each other.
 */
final class Mover {
    private static final int BATCH_KEYS = 128;
    static final long BATCH_BYTES = 4 << 20;
    private static final long NO_KEY = -2;
    private static final String TRIP_WATCHES = """
            for _, key in ipairs(KEYS) do
              if redis.call('SET', key, '', 'NX') then redis.call('DEL', key) end
            end""";

    private final Connection source;
    private final Connection target;
    private final Runnable awaitSourceReplicas;
    private final Runnable awaitTargetReplicas;

    Mover(Connection source, Connection target, Runnable awaitSourceReplicas, Runnable awaitTargetReplicas) {
        this.awaitSourceReplicas = awaitSourceReplicas;
        this.awaitTargetReplicas = awaitTargetReplicas;
        this.source = source;
        this.target = target;
    }

    /** When it returns, none of the keys is on the source. */
    void move(List<Slice> keys) {
        List<Reply.Bulk> names = keys.stream().distinct().map(Reply.Bulk::new).toList();
        for (int from = 0; from < names.size(); from += BATCH_KEYS) {
            List<Reply.Bulk> left = names.subList(from, Math.min(from + BATCH_KEYS, names.size()));
            while (!left.isEmpty()) {
                left = moveSome(left);
            }
        }
    }

    /**
     * For keys that have left the source, and that a client is about to use. One that was evicted on its way is on
     * neither server, so that deleting it would trip no watch, and a stalled mover could still deliver it.
     */
    void tripWatches(List<Slice> keys) {
        for (int from = 0; from < keys.size(); from += BATCH_KEYS) {
            List<Slice> batch = keys.subList(from, Math.min(from + BATCH_KEYS, keys.size()));
            target.call(command(
                    List.of("EVAL", TRIP_WATCHES, batch.size()),
                    batch.stream().map(Reply.Bulk::new).toList()));
        }
    }

    /** Returns the keys that are still to be seen to. */
    private List<Reply.Bulk> moveSome(List<Reply.Bulk> keys) {
        List<Reply> sizes = source.callAll(
                keys.stream().map(key -> List.of("MEMORY", "USAGE", key)).toList());
        List<Reply.Bulk> batch = new ArrayList<>();
        List<Reply.Bulk> later = new ArrayList<>();
        long bytes = 0;
        for (int index = 0; index < keys.size(); index++) {
            if (sizes.get(index) instanceof Reply.Count(long size)) {
                (bytes < BATCH_BYTES ? batch : later).add(keys.get(index));
                bytes += size;
            }
        }
        if (batch.isEmpty() || copy(batch)) {
            unlink(batch);
        } else {
            // Another mover has delivered one of them. Fewer are left each time that this happens.
            later.addAll(batch);
        }
        return later;
    }

    /** Returns false if a watch was tripped, and nothing was copied. */
    private boolean copy(List<Reply.Bulk> keys) {
        target.call(command(List.of("WATCH"), keys));
        List<Reply> values = source.callAll(keys.stream()
                .flatMap(key -> Stream.of(List.of("PEXPIRETIME", key), List.of("DUMP", key)))
                .toList());
        awaitSourceReplicas.run();
        List<List<?>> transaction = new ArrayList<>(List.of(List.of("MULTI")));
        for (int index = 0; index < keys.size(); index++) {
            long deadline = values.get(2 * index).number();
            if (deadline != NO_KEY && values.get(2 * index + 1) instanceof Reply.Bulk value) {
                transaction.add(List.of("RESTORE", keys.get(index), Math.max(deadline, 0), value, "ABSTTL"));
            }
        }
        transaction.add(List.of("EXEC"));
        if (!(target.callAll(transaction).getLast() instanceof Reply.Array outcomes)) {
            return false;
        }
        for (Reply outcome : outcomes.items()) {
            if (!outcome.text().startsWith("BUSYKEY")) {
                target.accept("RESTORE", outcome);
            }
        }
        awaitTargetReplicas.run();
        return true;
    }

    private void unlink(List<Reply.Bulk> keys) {
        if (!keys.isEmpty()) {
            source.call(command(List.of("UNLINK"), keys));
        }
    }

    private static Object[] command(List<?> start, List<Reply.Bulk> keys) {
        return Stream.concat(start.stream(), keys.stream()).toArray();
    }
}
