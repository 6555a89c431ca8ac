package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.ReplicatedGroup;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How long the last report of a Sentinel that has died counts. The key {@code k} tells which server is in use. */
class SilentSentinelsTest extends Rig {
    private int first;
    private int second;
    private int[] sentinels;
    private int proxy;
    private int reloads;

    @BeforeEach
    void start() {
        first = server();
        second = server();
        ask(first, "SET k first");
        ask(second, "SET k second");
    }

    @Test
    void aTieGoesToTheSentinelThatAnsweredLast() {
        startProxy(sentinel(first, 0), sentinel(first, 0));
        stop(sentinels[0]);
        monitorAfresh(second, sentinels[1]);
        await("it has followed", () -> ask(proxy, "GET k").equals("second"));
        assertThat(serverAfterAskingAll()).isEqualTo("second");
        stop(sentinels[1]);
        assertThat(serverAfterAskingAll()).isEqualTo("second");
    }

    @Test
    void replicasAreTakenFromASentinelThatAnswers() {
        startProxy(sentinel(first, 0), sentinel(first, 0));
        reload(proxy, watched("replica_reads: true"));
        stop(sentinels[0]);
        int replica = server();
        assertThat(ask(replica, "REPLICAOF 127.0.0.1 " + first)).isEqualTo("+OK");
        await(
                "the new replica serves reads",
                () -> ask(proxy, "GET k").equals("first")
                        && ask(replica, "INFO commandstats").contains("cmdstat_get:"));
    }

    @Test
    void aMajorityThatMonitorsAfreshIsFollowedForGood() {
        startProxy(sentinel(first, 5), sentinel(first, 5), sentinel(first, 5));
        stop(sentinels[0]);
        monitorAfresh(second, sentinels[1], sentinels[2]);
        await("it has followed", () -> ask(proxy, "GET k").equals("second"));
        stop(sentinels[1]);
        assertThat(serverAfterAskingAll()).isEqualTo("second");
    }

    @Test
    void aMinorityThatHasLostItsEpochIsNotFollowed() {
        startProxy(sentinel(first, 5), sentinel(first, 5), sentinel(first, 5));
        stop(sentinels[0]);
        stop(sentinels[1]);
        monitorAfresh(second, sentinels[2]);
        assertThat(serverAfterAskingAll()).isEqualTo("first");
    }

    @Test
    void aMajorityThatMissedAFailoverIsNotFollowed() {
        startProxy(sentinel(second, 5), sentinel(first, 0), sentinel(first, 0));
        stop(sentinels[0]);
        assertThat(serverAfterAskingAll()).isEqualTo("second");
    }

    private void startProxy(int... ports) {
        sentinels = ports;
        proxy = proxy(watched(""));
    }

    private String watched(String further) {
        return pool(
                IntStream.of(sentinels)
                        .mapToObj(port -> "'127.0.0.1:" + port + "'")
                        .collect(joining(", ", "sentinels: [", "], " + further)),
                first);
    }

    /** A reload that changes something returns once each Sentinel has answered or failed to. */
    private String serverAfterAskingAll() {
        reload(proxy, watched("client_connections: " + (100 + reloads++)));
        return ask(proxy, "GET k");
    }

    /** It learns the epoch from a hello, in the name of a plain server. */
    private int sentinel(int primary, int epoch) {
        ReplicatedGroup group = closeLater(Cinnabar.embedded().startReplicated(0, 1));
        int sentinel = keep(group.sentinels().getFirst());
        assertThat(talk(sentinel)
                        .pipeline(
                                "SENTINEL DEBUG info-period 200 tilt-trigger 60000",
                                "SENTINEL REMOVE " + group.name(),
                                "SENTINEL MONITOR s0 127.0.0.1 " + primary + " 9"))
                .containsOnly("+OK");
        if (epoch > 0) {
            ask(
                    sentinel,
                    "PUBLISH __sentinel__:hello 127.0.0.1,%d,%s,%d,s0,127.0.0.1,%d,%d"
                            .formatted(group.primary().port(), "a".repeat(40), epoch, primary, epoch));
        }
        assertThat(ask(sentinel, "SENTINEL MASTER s0")).contains("config-epoch, " + epoch);
        return sentinel;
    }

    /** All forget the group first, or one would remind another of it. */
    private static void monitorAfresh(int primary, int... sentinels) {
        for (String command : new String[] {"SENTINEL REMOVE s0", "SENTINEL MONITOR s0 127.0.0.1 " + primary + " 9"}) {
            IntStream.of(sentinels)
                    .forEach(sentinel -> assertThat(ask(sentinel, command)).isEqualTo("+OK"));
        }
    }
}
