package dev.cinnabar.recipes;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.XAutoClaimParams;
import redis.clients.jedis.params.XReadGroupParams;
import redis.clients.jedis.resps.StreamEntry;

/**
 * One worker's end of a queue that loses no job. A job stays in a stream until it is finished, and one that has been out
 * for too long goes to the next worker that asks. So a job can run twice, and must be safe to repeat.
 */
public final class ReliableQueue {
    public record Job(StreamEntryID id, String payload) {}

    private static final String GROUP = "workers";
    private static final String FIELD = "payload";
    private static final StreamEntryID BEGINNING = new StreamEntryID();

    private final UnifiedJedis redis;
    private final String key;
    private final String worker;
    private final Duration patience;
    private StreamEntryID searchFrom = BEGINNING;

    public ReliableQueue(UnifiedJedis redis, String key, String worker, Duration patience) {
        this.redis = redis;
        this.key = key;
        this.worker = worker;
        this.patience = patience;
        try {
            redis.xgroupCreate(key, GROUP, BEGINNING, true);
        } catch (JedisDataException e) {
            if (!String.valueOf(e.getMessage()).startsWith("BUSYGROUP")) {
                throw e;
            }
        }
    }

    public void add(String payload) {
        redis.xadd(key, StreamEntryID.NEW_ENTRY, Map.of(FIELD, payload));
    }

    public Optional<Job> poll() {
        return abandoned()
                .or(this::fresh)
                .map(entry -> new Job(entry.getID(), entry.getFields().getOrDefault(FIELD, "")));
    }

    /** Call this after the work, never before. */
    public void finish(Job job) {
        redis.xackdel(key, GROUP, job.id());
    }

    /** Each call looks at a few of the jobs that are out, and the next goes on from there. */
    private Optional<StreamEntry> abandoned() {
        var found =
                redis.xautoclaim(key, GROUP, worker, patience.toMillis(), searchFrom, new XAutoClaimParams().count(1));
        searchFrom = found.getKey();
        return found.getValue().stream().findFirst();
    }

    private Optional<StreamEntry> fresh() {
        var streams = redis.xreadGroup(
                GROUP,
                worker,
                new XReadGroupParams().count(1),
                Map.of(key, StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY));
        return streams == null
                ? Optional.empty()
                : streams.getFirst().getValue().stream().findFirst();
    }
}
