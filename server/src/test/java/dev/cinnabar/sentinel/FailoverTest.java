package dev.cinnabar.sentinel;

import static dev.cinnabar.sentinel.Deployment.DOWN_AFTER_MILLIS;
import static dev.cinnabar.sentinel.Deployment.FAILOVER_TIMEOUT_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.net.Address;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** One simulated scenario for each rule, with four servers, three sentinels and a quorum of two. */
class FailoverTest {
    private static void scenario(int seeds, BiConsumer<Simulation, Deployment> steps) {
        Simulation.forSeeds(seeds, simulation -> steps.accept(simulation, new Deployment(simulation, 4, 3, 2)));
    }

    private static void awaitSwitch(Deployment deployment) {
        deployment.await(
                "all switch",
                () -> deployment.sentinels.stream()
                        .allMatch(each -> !each.node.isUp() || each.count("+switch-master") > 0));
    }

    /** Writes every few milliseconds to whichever server a sentinel names, and counts the acknowledgements. */
    private static AtomicLong startWriting(Simulation simulation, Deployment deployment, long millis) {
        AtomicLong acknowledged = new AtomicLong();
        for (long at = 0; at < millis; at += 3) {
            simulation.after(at, () -> {
                if (deployment
                        .server(simulation.pick(deployment.sentinels).primary())
                        .write()) {
                    acknowledged.incrementAndGet();
                }
            });
        }
        return acknowledged;
    }

    @Test
    void theFirstElectionSucceedsAndFollowsDetectionAtOnce() {
        scenario(40, (simulation, deployment) -> {
            if (simulation.random().nextBoolean()) {
                deployment.sentinels.getLast().node.crash();
            }
            ModelServer old = deployment.primary();
            old.node.crash();
            simulation.runFor(DOWN_AFTER_MILLIS);
            assertThat(deployment.leaders).isEmpty();
            simulation.runFor(4 * Sentinel.TICK_MILLIS);
            assertThat(deployment.primary()).isNotEqualTo(old);
            assertThat(deployment.leaders).containsOnlyKeys(1L);
        });
    }

    @Test
    void theLeaderPublishesRedisEventsInTheirOrder() {
        scenario(1, (_, deployment) -> {
            deployment.primary().node.crash();
            awaitSwitch(deployment);
            SimulatedSentinel leader = deployment.sentinels.stream()
                    .filter(each -> each.count("+elected-leader") > 0)
                    .findAny()
                    .orElseThrow();
            assertThat(String.join(" ", leader.events))
                    .contains("+sdown +odown +new-epoch +try-failover +vote-for-leader +elected-leader"
                            + " +failover-state-select-slave +selected-slave +failover-state-send-slaveof-noone"
                            + " +failover-state-wait-promotion -role-change +promoted-slave +failover-state-reconf-slaves"
                            + " +slave-reconf-sent +slave-reconf-inprog +slave-reconf-done".repeat(2)
                            + " +failover-end +switch-master +slave +slave +slave");
        });
    }

    @Test
    void aMinorityNeverFailsOverWhateverTheQuorum() {
        Simulation.forSeeds(3, simulation -> {
            Deployment deployment = new Deployment(simulation, 2, 5, 1);
            SimulatedSentinel cutOff = deployment.sentinels.getFirst();
            simulation
                    .network()
                    .partition(List.of(cutOff.node, deployment.sentinels.get(1).node, deployment.servers.get(1).node));
            simulation.runFor(6 * FAILOVER_TIMEOUT_MILLIS);
            assertThat(cutOff.events).contains("+odown");
            assertThat(deployment.promotions).isZero();
        });
    }

    @Test
    void priorityComesBeforeOffsetAndZeroIsNeverChosen() {
        scenario(3, (simulation, deployment) -> {
            List<ModelServer> servers = deployment.servers;
            servers.get(1).priority = 0;
            servers.get(3).priority = 50;
            servers.get(3).stuck = true;
            servers.get(0).write();
            simulation.runFor(500);
            servers.get(0).node.crash();
            awaitSwitch(deployment);
            assertThat(deployment.primary()).isEqualTo(servers.get(3));
        });
    }

    @Test
    void theReplicaWithTheLatestWriteIsChosen() {
        scenario(6, (simulation, deployment) -> {
            ModelServer ahead = simulation.pick(deployment.servers.subList(1, 4));
            deployment.servers.forEach(server -> server.stuck = !server.equals(ahead));
            deployment.primary().write();
            simulation.runFor(300);
            deployment.primary().node.crash();
            awaitSwitch(deployment);
            assertThat(deployment.primary()).isEqualTo(ahead);
        });
    }

    @Test
    void aReplicaThatLostThePrimaryLongAgoIsNotChosen() {
        scenario(1, (simulation, deployment) -> {
            Node primary = deployment.primary().node;
            deployment.servers.forEach(server -> simulation.network().cut(primary, server.node));
            simulation.runFor(12 * DOWN_AFTER_MILLIS);
            primary.crash();
            simulation.runFor(3 * DOWN_AFTER_MILLIS);
            assertThat(deployment.sentinels).anyMatch(each -> each.count("-failover-abort-no-good-slave") == 1);
            assertThat(deployment.promotions).isZero();
        });
    }

    @Test
    void aPrimaryThatComesBackBecomesAReplica() {
        scenario(2, (_, deployment) -> {
            ModelServer old = deployment.primary();
            old.node.powerOff();
            awaitSwitch(deployment);
            old.node.restart();
            deployment.await("it follows", () -> old.follows(deployment.primary()));
            assertThat(deployment.promotions).isOne();
        });
    }

    @Test
    void aTiltedSentinelDecidesNothingUntilItHasRecovered() {
        scenario(2, (simulation, deployment) -> {
            long jump = simulation.random().nextBoolean() ? 60_000 : -60_000;
            deployment.sentinels.forEach(each -> each.clockError = jump);
            deployment.primary().node.crash();
            simulation.runFor(2 * DOWN_AFTER_MILLIS);
            assertThat(deployment.sentinels).allMatch(each -> each.count("+tilt") == 1 && each.count("+sdown") == 0);
            awaitSwitch(deployment);
        });
    }

    @Test
    void aSentinelThatCannotSaveGivesNoVote() {
        scenario(2, (simulation, deployment) -> {
            deployment.sentinels.subList(1, 3).forEach(each -> each.diskFails = true);
            deployment.primary().node.crash();
            simulation.runFor(3 * FAILOVER_TIMEOUT_MILLIS);
            assertThat(deployment.promotions).isZero();
            deployment.sentinels.forEach(each -> each.diskFails = false);
            awaitSwitch(deployment);
        });
    }

    @Test
    void groupsThatFailTogetherShareLinksAndAreAllFailedOverAtOnce() {
        scenario(5, (simulation, deployment) -> {
            ModelServer primary = new ModelServer(simulation, "127.0.3.0", null);
            ModelServer replica = new ModelServer(simulation, "127.0.3.1", "127.0.3.0");
            for (SimulatedSentinel each : deployment.sentinels) {
                each.observer = (_, _) -> {};
                each.sentinel
                        .monitor("h", new Address("127.0.3.0", ModelServer.PORT), 2)
                        .options
                        .set(Option.DOWN_AFTER_MILLISECONDS, Long.toString(DOWN_AFTER_MILLIS));
            }
            deployment.servers.forEach(server -> server.whenPromotedBy = _ -> {});
            simulation.runFor(5000);
            assertThat(deployment.sentinels.getFirst().group().peers).allMatch(peer -> peer.link().users == 2);
            ModelServer old = deployment.primary();
            old.node.crash();
            primary.node.crash();
            simulation.runFor(2 * DOWN_AFTER_MILLIS);
            assertThat(deployment.primary()).isNotEqualTo(old);
            assertThat(replica.source).isNull();
        });
    }

    @Test
    void aPlannedFailoverLosesNothingEvenIfConnectionsBreakOrItsSentinelDies() {
        scenario(60, (simulation, deployment) -> {
            SimulatedSentinel leader = deployment.sentinels.getFirst();
            AtomicLong acknowledged = startWriting(simulation, deployment, 1500);
            simulation.runFor(300);
            leader.failOver();
            for (int fault = simulation.random().nextInt(8); fault > 0; fault--) {
                simulation.after(simulation.random().nextLong(300), simulation.network()::breakAnyConnection);
            }
            if (simulation.random().nextInt(3) == 0) {
                simulation.runFor(simulation.random().nextLong(300));
                leader.node.crash();
                leader.node.restart();
            }
            simulation.runFor(1500);
            deployment.await(
                    "it settles",
                    () -> deployment.isSettled() && !deployment.primary().isPaused());
            assertThat(deployment.primary().writes)
                    .isEqualTo(acknowledged.get())
                    .isPositive();
        });
    }

    @Test
    void twoPlannedFailoversAtOnceLoseNothingEvenIfOneIsGivenUp() {
        scenario(60, (simulation, deployment) -> {
            AtomicLong acknowledged = startWriting(simulation, deployment, 1500);
            simulation.runFor(300);
            deployment.sentinels.getFirst().failOver();
            simulation.runFor(simulation.random().nextLong(20));
            SimulatedSentinel rival = deployment.sentinels.getLast();
            rival.failOver();
            simulation.runFor(simulation.random().nextLong(300));
            Failover attempt = rival.group().failover();
            if (attempt != null
                    && attempt.reconfiguration() == null
                    && simulation.random().nextBoolean()) {
                attempt.abandon();
            }
            simulation.runFor(1500);
            deployment.await(
                    "it settles",
                    () -> deployment.isSettled() && !deployment.primary().isPaused());
            assertThat(deployment.primary().writes).isEqualTo(acknowledged.get());
        });
    }

    @Test
    void aResetOrRemovalDuringAPlannedFailoverEndsItsPause() {
        scenario(40, (simulation, deployment) -> {
            ModelServer old = deployment.primary();
            SimulatedSentinel leader = deployment.sentinels.getFirst();
            leader.failOver();
            simulation.runFor(simulation.random().nextLong(60));
            if (simulation.random().nextBoolean()) {
                leader.group().reset();
            } else {
                leader.sentinel.remove(leader.group());
            }
            simulation.runFor(100);
            assertThat(old.isPaused()).isFalse();
        });
    }

    @Test
    void aPlannedFailoverDemotesTheOldPrimaryAndEndsItsPause() {
        scenario(3, (simulation, deployment) -> {
            ModelServer old = deployment.primary();
            deployment.sentinels.getLast().failOver();
            simulation.runFor(2000);
            assertThat(old.follows(deployment.primary())).isTrue();
            assertThat(old.isPaused()).isFalse();
            assertThat(deployment.isSettled()).isTrue();
        });
    }

    @Test
    void aPlannedFailoverThatWouldLoseWritesIsGivenUp() {
        scenario(6, (simulation, deployment) -> {
            ModelServer primary = deployment.primary();
            primary.refusesPause = simulation.random().nextBoolean();
            deployment.servers.forEach(server -> server.stuck = !primary.refusesPause);
            primary.write();
            deployment.sentinels.getFirst().failOver();
            simulation.runFor(DOWN_AFTER_MILLIS);
            assertThat(deployment.sentinels.getFirst().events).contains("-failover-abort-slave-timeout");
            assertThat(primary.write()).isTrue();
            simulation.runFor(FAILOVER_TIMEOUT_MILLIS);
            assertThat(deployment.promotions).isZero();
        });
    }

    @Test
    void aPlannedFailoverEndsItsPauseAtOnceIfThePromotionIsRefused() {
        scenario(3, (simulation, deployment) -> {
            deployment.servers.forEach(server -> server.refusesOrders = true);
            deployment.sentinels.getFirst().failOver();
            simulation.runFor(DOWN_AFTER_MILLIS);
            assertThat(deployment.primary().write()).isTrue();
            simulation.runFor(FAILOVER_TIMEOUT_MILLIS);
            assertThat(deployment.sentinels).allMatch(each -> each.count("+sdown") == 0);
        });
    }

    @Test
    void aPlannedFailoverRepeatsADemotionThatWasRefused() {
        scenario(3, (simulation, deployment) -> {
            ModelServer old = deployment.primary();
            old.refusesOrders = true;
            deployment.sentinels.getFirst().failOver();
            simulation.runFor(1000);
            old.refusesOrders = false;
            simulation.runFor(1000);
            assertThat(old.follows(deployment.primary())).isTrue();
        });
    }

    @Test
    void aPlannedFailoverGoesOnWithoutAPrimaryThatHasFallenSilent() {
        scenario(2, (_, deployment) -> {
            deployment.sentinels.subList(1, 3).forEach(each -> each.node.crash());
            deployment.primary().node.powerOff();
            deployment.sentinels.getFirst().failOver();
            awaitSwitch(deployment);
            assertThat(deployment.promotions).isOne();
        });
    }
}
