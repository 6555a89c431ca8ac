package dev.cinnabar.sentinel;

import static dev.cinnabar.sentinel.Site.Make.CINNABAR;
import static dev.cinnabar.sentinel.Site.Make.REDIS;
import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import dev.cinnabar.sentinel.Site.Make;
import dev.cinnabar.sentinel.Site.Running;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("peer")
class SentinelBesideRedisTest extends OnSite {
    /** Fields that hold times, counts in flux, or the other sentinel's identity. */
    private static final String UNSTEADY =
            "(last-[a-z-]+|info-refresh|role-reported-time|link-pending-commands|slave-repl-offset)(, |=)\\d+";

    @ParameterizedTest
    @CsvSource({
        "REDIS, CINNABAR CINNABAR CINNABAR",
        "CINNABAR, REDIS REDIS REDIS",
        "REDIS, CINNABAR REDIS REDIS",
        "CINNABAR, CINNABAR CINNABAR REDIS"
    })
    void anEpochHasOneLeaderWhichFailsOver(Make servers, String sentinels) throws Exception {
        site.deploy(
                servers,
                Arrays.stream(sentinels.split(" ", -1)).map(Make::valueOf).toArray(Make[]::new));
        List<RespClient> listeners = site.sentinels.stream().map(site::connect).toList();
        listeners.forEach(listener -> listener.ask("PSUBSCRIBE *"));
        site.servers.getFirst().client().expect("SET k v -> +OK\nWAIT 2 0 -> :2");
        site.killPrimary();
        site.connect(site.awaitSuccessor()).expect("SET k w GET -> v");
        assertThat(listeners.stream().flatMap(listener -> epochsWon(listener).stream()))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    /** From the events that the listener has had so far. */
    private static List<String> epochsWon(RespClient listener) {
        List<String> won = new ArrayList<>();
        String latest = "";
        String attempted = "";
        for (Reply next = listener.call("PING"); next.items().size() > 2; next = listener.read()) {
            switch (next.get(2).text()) {
                case "+new-epoch" -> latest = next.get(3).text();
                case "+try-failover" -> attempted = latest;
                case "+elected-leader" -> won.add(attempted);
                default -> {}
            }
        }
        return won;
    }

    /** With a quorum of all three, the leader needs the votes of both makes. Only one sentinel is able to stand. */
    @ParameterizedTest
    @CsvSource({"CINNABAR, REDIS", "REDIS, CINNABAR"})
    void eachMakeVotesForTheOther(Make leader, Make voters) throws Exception {
        site.deploy(REDIS, leader, voters, voters);
        site.sentinels.getFirst().client().expect("SENTINEL SET g quorum 3 -> +OK");
        site.sentinels.subList(1, 3).forEach(voter -> voter.client().expect("SENTINEL SET g quorum 4 -> +OK"));
        site.killPrimary();
        site.awaitSuccessor();
    }

    @Test
    void aPlannedFailoverOfRedisLosesNothing() throws IOException {
        site.deploy(REDIS, CINNABAR, CINNABAR, REDIS);
        new PlannedFailover(site).checkThatNothingIsLost(2);
    }

    @Test
    void repliesAreTheSame() throws IOException {
        Running primary = site.server(REDIS, List.of());
        Running replica = site.server(REDIS, List.of());
        replica.ask("REPLICAOF 127.0.0.1 " + primary.port());
        Site.awaitFollowing(replica, primary);
        for (Make make : Make.values()) {
            site.sentinel(make, "sentinel monitor g 127.0.0.1 " + primary.port() + " 2\n");
        }
        SoftAssertions softly = new SoftAssertions();
        for (String protocol : List.of("2", "3")) {
            site.sentinels.forEach(SentinelBesideRedisTest::awaitSteady);
            site.sentinels.forEach(sentinel -> sentinel.ask("HELLO " + protocol));
            for (String line : requests()
                    .replace("PORT", Integer.toString(primary.port()))
                    .lines()
                    .toList()) {
                softly.assertThat(steadyReply(site.sentinels.getFirst(), line))
                        .as(line)
                        .isEqualTo(steadyReply(site.sentinels.getLast(), line));
            }
        }
        softly.assertThat(site.sentinels
                        .getFirst()
                        .client()
                        .call("COMMAND", "LIST")
                        .texts())
                .containsExactlyInAnyOrderElementsOf(site.sentinels
                        .getLast()
                        .client()
                        .call("COMMAND", "LIST")
                        .texts());
        softly.assertAll();
    }

    @Test
    void eachMakeGoesOnFromTheOthersFile() throws Exception {
        site.deploy(REDIS, REDIS, CINNABAR);
        Running sentinel = site.sentinels.getFirst();
        sentinel.client().expect("SENTINEL SET g parallel-syncs 3 auth-user u rename-command CONFIG SETUP -> +OK");
        String id = sentinel.ask("SENTINEL MYID");
        for (Make next : List.of(CINNABAR, REDIS)) {
            site.kill(sentinel);
            sentinel = site.sentinel(next, sentinel.file());
            assertThat(sentinel.ask("SENTINEL MYID")).isEqualTo(id);
            assertThat(sentinel.ask("SENTINEL MASTER g"))
                    .contains(
                            "num-slaves, 2, num-other-sentinels, 1, quorum, 2, failover-timeout, 5000, parallel-syncs, 3");
            assertThat(sentinel.file())
                    .content()
                    .contains("sentinel rename-command g CONFIG SETUP", "sentinel auth-user g u");
        }
    }

    /** Also after the requests, as those that set credentials make it reconnect. */
    private static void awaitSteady(Running sentinel) {
        await(
                "it is connected to all",
                () -> sentinel.ask("SENTINEL MASTER g").contains("flags, master, ")
                        && sentinel.ask("SENTINEL REPLICAS g").matches(".*flags, slave, .*status, ok.*")
                        && sentinel.ask("SENTINEL SENTINELS g").contains("flags, sentinel, "));
    }

    private static String requests() throws IOException {
        try (InputStream text =
                Objects.requireNonNull(SentinelBesideRedisTest.class.getResourceAsStream("requests.txt"))) {
            return new String(text.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }

    private static String steadyReply(Running sentinel, String line) {
        byte[] bytes = line.getBytes(StandardCharsets.ISO_8859_1);
        Reply reply = sentinel.client()
                .call(Words.split(bytes, 0, bytes.length).stream()
                        .map(Slice::toString)
                        .toArray());
        String text = reply.toString().replaceAll(UNSTEADY, "$1");
        return line.contains("sentinels") ? text.replaceAll("\\w{40}|port(, |=)\\d+", "") : text;
    }
}
