package dev.cinnabar.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.simulation.Network;
import dev.cinnabar.simulation.Simulation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Whatever happens to a small cluster, nobody votes twice in an epoch, and afterwards every slot has one owner. */
class FaultScheduleTest {
    private static final long TIMEOUT = 1000;
    private static final int FAULTS = 12;

    @Test
    void endsWithOneOwnerForEachSlot() {
        Simulation.forSeeds(100, simulation -> {
            int primaries = simulation.random().nextInt(3, 6);
            int replicas = simulation.random().nextInt(2, 6);
            SimulatedCluster cluster = new SimulatedCluster(simulation, primaries, replicas, TIMEOUT).form();
            cluster.servers.forEach(FaultScheduleTest::watchVotes);
            for (int i = 0; i < FAULTS; i++) {
                strike(simulation, cluster);
                simulation.runFor(simulation.random().nextLong(2 * TIMEOUT));
            }
            simulation.network().heal();
            simulation.network().delayUpTo(5);
            cluster.servers.forEach(server -> server.machine.restart());
            simulation.runFor(2 * TIMEOUT);
            cluster.settle("all agree", 30 * TIMEOUT);
        });
    }

    private static void watchVotes(SimulatedServer server) {
        Set<Long> epochs = new HashSet<>();
        server.onLog = line -> {
            if (line.startsWith("Failover auth granted")) {
                long epoch = server.topology().currentEpoch();
                assertThat(epochs.add(epoch))
                        .as("the first vote in epoch %d", epoch)
                        .isTrue();
                assertThat(server.savedTopology().lastVoteEpoch).isEqualTo(epoch);
            }
        };
    }

    private static void strike(Simulation simulation, SimulatedCluster cluster) {
        Network network = simulation.network();
        SimulatedServer one = simulation.pick(cluster.servers);
        SimulatedServer other = simulation.pick(cluster.servers);
        switch (simulation.random().nextInt(12)) {
            case 0 -> one.machine.crash();
            case 1 -> one.machine.powerOff();
            case 2 -> one.machine.restart();
            case 3 -> cluster.servers.forEach(server -> server.machine.restart());
            case 4 -> network.partition(List.of(one.machine, other.machine));
            case 5 -> network.cut(one.machine, other.machine);
            case 6 -> network.heal();
            case 7 -> network.breakAnyConnection();
            case 8 -> network.delayUpTo(simulation.pick(List.of(1, 50, 400)));
            case 9 -> failOver(one, simulation.pick(List.of(Orders.Failover.values())));
            default -> moveSlot(one, other);
        }
    }

    private static void failOver(SimulatedServer server, Orders.Failover how) {
        if (server.machine.isUp() && server.me().primary() != null) {
            server.machine.trace("is told to fail over: " + how);
            server.node.orders().failOver(server.me().primary(), how);
        }
    }

    private static void moveSlot(SimulatedServer source, SimulatedServer target) {
        if (List.of(source, target).stream()
                        .allMatch(server -> server.machine.isUp() && server.me().isVoter())
                && !source.equals(target)
                && !source.viewOf(target).isReplica()) {
            int slot = source.me().slots().first(0);
            source.machine.trace("gives slot " + slot + " to " + target.machine);
            target.node.orders().importFrom(slot, target.viewOf(source));
            target.node.orders().setOwner(slot, target.me());
            source.node.orders().setOwner(slot, source.viewOf(target));
        }
    }
}
