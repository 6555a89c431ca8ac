package dev.cinnabar.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class FailoverTest {
    private static final long TIMEOUT = 2000;
    private static final int RUNS = 5;

    private static SimulatedCluster cluster(Simulation simulation, int replicas) {
        return new SimulatedCluster(simulation, 3, replicas, TIMEOUT).form();
    }

    @Test
    void theFreshestReplicaTakesOverRightAfterTheTimeout() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 6);
            cluster.get(6).offset = 2;
            cluster.get(3).offset = 1;
            cluster.get(0).machine.crash();
            simulation.runFor(TIMEOUT);
            assertThat(cluster.get(6).me().isReplica()).isTrue();
            cluster.settle("the primary is replaced", 300);
            assertThat(cluster.get(6).me().slots().contains(0)).isTrue();

            cluster.get(0).machine.restart();
            cluster.settle("the old primary follows", TIMEOUT);
            assertThat(cluster.get(0).me().primary()).isEqualTo(cluster.get(0).viewOf(cluster.get(6)));
        });
    }

    @Test
    void aMinorityElectsNobodyAndStopsServing() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            simulation
                    .network()
                    .partition(List.of(cluster.get(0).machine, cluster.get(3).machine, cluster.get(4).machine));
            simulation.runFor(10 * TIMEOUT);
            assertThat(cluster.get(4).me().isReplica()).isTrue();
            assertThat(cluster.get(0).node.isUp()).isFalse();
        });
    }

    @Test
    void aReplicaWithOldDataStandsOnlyWhenForced() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer replica = cluster.get(3);
            replica.hasOldData = true;
            cluster.get(0).machine.powerOff();
            simulation.runFor(5 * TIMEOUT);
            assertThat(replica.me().isReplica()).isTrue();
            replica.node.orders().failOver(replica.me().primary(), Orders.Failover.FORCE);
            cluster.settle("it has taken over", 200);
        });
    }

    @Test
    void aPlannedFailoverWaitsForThePausedPrimarysLastWrite() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer primary = cluster.get(0);
            SimulatedServer replica = cluster.get(3);
            primary.offset = 100;
            replica.node.orders().failOver(replica.me().primary(), Orders.Failover.PLANNED);
            simulation.runFor(1000);
            assertThat(primary.paused).isTrue();
            assertThat(replica.me().isReplica()).isTrue();

            replica.offset = 100;
            simulation.runUntil("writes resume", 100, () -> !primary.paused);
            assertThat(primary.me().isReplica()).isTrue();
            assertThat(replica.savedTopology().myself().slots().contains(0)).isTrue();
        });
    }

    @Test
    void aPlannedFailoverDoesNotPromoteAReplicaThatHasNeverSynced() {
        Simulation.forSeeds(1, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer primary = cluster.get(0);
            SimulatedServer replica = cluster.get(3);
            primary.offset = 100;
            replica.offset = 500;
            replica.hasOldData = true;
            replica.node.orders().failOver(replica.me().primary(), Orders.Failover.PLANNED);
            simulation.runFor(5500);
            assertThat(replica.me().isReplica()).isTrue();
            assertThat(primary.paused)
                    .as("the pause outlasts the replica's attempt")
                    .isTrue();
            simulation.runUntil("writes resume", 1000, () -> !primary.paused);
        });
    }

    @Test
    void anImportIsNotUndoneByAFailoverOfItsSourceAtThatMoment() {
        Simulation.forSeeds(4 * RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer target = cluster.get(1);
            SimulatedServer heir = cluster.get(3);
            heir.node.orders().failOver(heir.me().primary(), Orders.Failover.TAKEOVER);
            target.node.orders().takeSlots(SlotSet.range(0, 9), target.viewOf(cluster.get(0)));
            cluster.settle("all agree", 2 * TIMEOUT);
            assertThat(target.me().slots().contains(0)).isTrue();
            assertThat(heir.me().slots().contains(10)).isTrue();
        });
    }

    @Test
    void importedSlotsStayEvenIfTheHeirHadOnceConcededThem() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer target = cluster.get(1);
            SimulatedServer heir = cluster.get(3);
            SlotSet moved = SlotSet.range(0, 9);
            target.node.orders().takeSlots(moved, target.viewOf(cluster.get(0)));
            simulation.runFor(TIMEOUT / 20);
            heir.node.messenger.announce(heir.topology().members());
            simulation.runFor(TIMEOUT / 20);
            heir.topology().assign(moved, heir.me().primary()); // As an overtaken packet would have it.
            heir.node.orders().failOver(heir.me().primary(), Orders.Failover.TAKEOVER);
            cluster.settle("all agree", 2 * TIMEOUT);
            assertThat(target.me().slots().contains(0)).isTrue();
        });
    }

    @Test
    void importedSlotsStayEvenIfTheHeirsPrimaryWasUnknown() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer target = cluster.get(1);
            SimulatedServer heir = cluster.get(3);
            target.topology().makeReplica(target.viewOf(heir), null); // A rumour tells no more.
            heir.topology().learnOfEpoch(100);
            heir.node.orders().failOver(heir.me().primary(), Orders.Failover.TAKEOVER);
            target.node.orders().takeSlots(SlotSet.range(0, 9), target.viewOf(cluster.get(0)));
            cluster.settle("all agree", 2 * TIMEOUT);
            assertThat(target.me().slots().contains(0)).isTrue();
        });
    }

    @Test
    void theReceiversOwnReplicaMayReplaceItAtOnce() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer target = cluster.get(1);
            target.node.orders().takeSlots(SlotSet.range(0, 9), target.viewOf(cluster.get(0)));
            cluster.settle("all know of the move", TIMEOUT / 2);
            assertReplaces(cluster.get(4), target, simulation);
        });
    }

    @Test
    void aSourceThatHasFollowedItsLastSlotMayReplaceTheReceiver() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer source = cluster.get(0);
            SimulatedServer target = cluster.get(1);
            target.node.orders().takeSlots(source.me().slots(), target.viewOf(source));
            cluster.settle("the source follows", TIMEOUT);
            assertReplaces(source, target, simulation);
        });
    }

    private static void assertReplaces(SimulatedServer replica, SimulatedServer primary, Simulation simulation) {
        SlotSet slots = primary.me().slots();
        replica.node.orders().failOver(replica.viewOf(primary), Orders.Failover.PLANNED);
        simulation.runFor(TIMEOUT);
        assertThat(replica.me().slots()).isEqualTo(slots);
        assertThat(primary.me().isReplica()).isTrue();
    }

    @Test
    void anHeirThatHasConsultedTheReceiverKnowsWhatItHasLost() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer target = cluster.get(1);
            SimulatedServer heir = cluster.get(3);
            List<SlotSet> afterwards = new ArrayList<>();
            target.node.orders().takeSlots(SlotSet.range(0, 9), target.viewOf(cluster.get(0)));
            heir.node.orders().failOver(heir.me().primary(), Orders.Failover.TAKEOVER);
            heir.node.consult(
                    heir.viewOf(target), () -> afterwards.add(heir.me().slots()));
            simulation.runUntil("it has an answer", TIMEOUT / 2, () -> !afterwards.isEmpty());
            assertThat(afterwards.getFirst().first(0)).isEqualTo(10);
        });
    }

    @Test
    void aConsultationEndsWithoutAMemberThatIsGone() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            AtomicBoolean over = new AtomicBoolean();
            cluster.get(1).machine.powerOff();
            cluster.get(0).node.consult(cluster.get(0).viewOf(cluster.get(1)), () -> over.set(true));
            simulation.runFor(TIMEOUT / 4);
            assertThat(over).isFalse();
            simulation.runUntil("it gives up", TIMEOUT, over::get);
        });
    }

    @Test
    void aVoterKnowsThatAPrimaryMayBeReplaced() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            SimulatedServer voter = cluster.get(1);
            Member primary = voter.viewOf(cluster.get(0));
            assertThat(voter.node.mayBeReplaced(primary)).isFalse();
            cluster.get(3).node.orders().failOver(cluster.get(3).me().primary(), Orders.Failover.FORCE);
            simulation.runUntil("it has voted", TIMEOUT, () -> voter.topology().lastVoteEpoch > 0);
            assertThat(voter.node.mayBeReplaced(primary)).isTrue();
        });
    }

    @Test
    void aWrongViewOfARoleIsNotKeptAliveByGossip() {
        Simulation.forSeeds(1, simulation -> {
            SimulatedCluster cluster = new SimulatedCluster(simulation, 30, 30, 15_000).form();
            for (SimulatedServer server : cluster.servers.subList(0, 30)) {
                server.topology().makePrimary(server.viewOf(cluster.get(59)));
            }
            cluster.settle("all have asked it", 9000);
        });
    }

    @Test
    void aTakeoverNeedsNoMajority() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            for (int i = 0; i < 3; i++) {
                cluster.get(i).machine.crash();
                SimulatedServer replica = cluster.get(3 + i);
                replica.node.orders().failOver(replica.me().primary(), Orders.Failover.TAKEOVER);
            }
            cluster.settle("the replicas serve", TIMEOUT);
        });
    }

    @Test
    void aSpareReplicaMovesToAnOrphan() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 4);
            cluster.get(4).machine.crash();
            simulation.runFor(TIMEOUT + 6000);
            assertThat(cluster.get(1).me().workingReplicaCount()).isOne();
            assertThat(cluster.get(0).me().workingReplicaCount()).isOne();
        });
    }

    @Test
    void oneNodesForgettingReachesTheOthers() {
        Simulation.forSeeds(RUNS, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 1);
            cluster.get(1).node.orders().forget(cluster.get(1).viewOf(cluster.get(3)));
            simulation.runFor(100_000);
            assertThat(cluster.servers.subList(0, 3)).allMatch(server -> server.viewOf(cluster.get(3)) == null);
        });
    }

    @Test
    void aShardMessageStaysInItsShard() {
        Simulation.forSeeds(1, simulation -> {
            SimulatedCluster cluster = cluster(simulation, 3);
            cluster.get(3).node.publish(Slice.of("shard"), Slice.of("a"), true);
            cluster.get(3).node.publish(Slice.of("all"), Slice.of("b"), false);
            simulation.runFor(100);
            assertThat(cluster.get(0).messages).containsExactly("shard a", "all b");
            assertThat(cluster.get(1).messages).containsExactly("all b");
        });
    }
}
