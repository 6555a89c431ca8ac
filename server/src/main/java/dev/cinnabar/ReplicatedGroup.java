package dev.cinnabar;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A primary, its replicas and their sentinels, from {@link Cinnabar.Builder#startReplicated}. To stage a failure, close one of
 * the servers. It is thread-safe.
 *
 * <p>The sentinels need no password and keep no file. They start with Redis's timeouts, which {@code SENTINEL SET} changes.
 */
public final class ReplicatedGroup implements AutoCloseable {
    private static final String NAME = "mymaster";

    /** Sentinels meet through what they publish, which is every two seconds once they have met. */
    private static final int FIRST_PUBLISH_PERIOD_MILLIS = 1;

    private static final int PUBLISH_PERIOD_MILLIS = 2000;

    private final Members members;
    private final List<Cinnabar> servers = new ArrayList<>();
    private final List<Cinnabar> sentinels = new ArrayList<>();

    private ReplicatedGroup(Members members) {
        this.members = members;
    }

    static ReplicatedGroup start(Members members, int replicas, int sentinels) {
        Members.requireAtLeast(0, replicas, "replicas");
        Members.requireAtLeast(0, sentinels, "sentinels");
        return members.assemble(() -> {
            ReplicatedGroup group = new ReplicatedGroup(members);
            group.startServers(replicas);
            group.startSentinels(sentinels);
            return group;
        });
    }

    /** {@return the name by which the sentinels know the primary, {@code mymaster}} */
    public String name() {
        return NAME;
    }

    /**
     * Finds the primary, and during a failover waits for it.
     *
     * @return the one running server that replicates no other
     * @throws CinnabarException if there is none after two minutes
     */
    public Cinnabar primary() {
        return Members.awaitValue("the group to have one primary", () -> {
            List<Cinnabar> primaries =
                    running().stream().filter(Members::isPrimary).toList();
            return primaries.size() == 1 ? Optional.of(primaries.getFirst()) : Optional.empty();
        });
    }

    /** {@return the running servers that are replicas now} */
    public List<Cinnabar> replicas() {
        return running().stream().filter(server -> !Members.isPrimary(server)).toList();
    }

    /** {@return all sentinels, also those that have been closed} */
    public List<Cinnabar> sentinels() {
        return List.copyOf(sentinels);
    }

    /**
     * Does {@link Cinnabar#advanceClock} for the primary and the replicas. The sentinels keep to real time.
     *
     * @param step how far
     */
    public void advanceClock(Duration step) {
        members.advanceClock(step);
    }

    /** Closes all its servers. */
    @Override
    public void close() {
        members.close();
    }

    private List<Cinnabar> running() {
        List<Cinnabar> running = servers.stream().filter(Cinnabar::isRunning).toList();
        if (running.isEmpty()) {
            throw new IllegalStateException("All servers of the group are closed");
        }
        return running;
    }

    private void startServers(int replicas) {
        Cinnabar primary = members.startServer(config -> config.put(Settings.REPLICATION.replicaof, List.of()));
        servers.add(primary);
        String address = primary.host() + " " + primary.config().replicationPort();
        for (int index = 0; index < replicas; index++) {
            servers.add(members.startServer(config -> config.set("replicaof", address)));
        }
        servers.stream().skip(1).forEach(Members::awaitSync);
    }

    private void startSentinels(int count) {
        Cinnabar primary = servers.getFirst();
        Config config = primary.config();
        for (int index = 0; index < count; index++) {
            Cinnabar sentinel = members.startSentinel();
            sentinels.add(sentinel);
            sentinel.call("SENTINEL", "DEBUG", "publish-period", FIRST_PUBLISH_PERIOD_MILLIS);
            sentinel.call("SENTINEL", "CONFIG", "SET", "resolve-hostnames", "yes");
            sentinel.call("SENTINEL", "MONITOR", NAME, primary.host(), config.replicationPort(), count / 2 + 1);
            setIfGiven(sentinel, "auth-user", config.get(Settings.REPLICATION.masteruser));
            setIfGiven(sentinel, "auth-pass", config.get(Settings.REPLICATION.masterauth));
        }
        Members.await(
                "the sentinels to know all servers", () -> sentinels.stream().allMatch(this::knowsAll));
        sentinels.forEach(sentinel -> sentinel.call("SENTINEL", "DEBUG", "publish-period", PUBLISH_PERIOD_MILLIS));
    }

    private static void setIfGiven(Cinnabar sentinel, String option, String value) {
        if (!value.isEmpty()) {
            sentinel.call("SENTINEL", "SET", NAME, option, ByteText.decode(value));
        }
    }

    private boolean knowsAll(Cinnabar sentinel) {
        return countLinked(sentinel, "SENTINELS") == sentinels.size() - 1
                && countLinked(sentinel, "REPLICAS") == servers.size() - 1;
    }

    /** A replica can be promoted only once the sentinel has had its INFO. */
    private static long countLinked(Cinnabar sentinel, String kind) {
        return sentinel.call("SENTINEL", kind, NAME).list().stream()
                .map(Reply::map)
                .filter(fields -> !has(fields, "flags", "disconnected") && !has(fields, "master-link-status", "err"))
                .count();
    }

    private static boolean has(Map<String, Reply> fields, String name, String word) {
        return String.valueOf(fields.get(name)).contains(word);
    }
}
