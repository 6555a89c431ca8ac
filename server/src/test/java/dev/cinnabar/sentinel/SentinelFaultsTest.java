package dev.cinnabar.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.simulation.Network;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Random faults, under which {@link Deployment} checks every vote and every leader. */
class SentinelFaultsTest {
    private static final int FAULTS = 12;
    private static final long MOST_MILLIS_BETWEEN_FAULTS = 3000;

    @Test
    @Timeout(1800) // For -Dsimulation.runs=10000.
    void oneLeaderInAnEpochAndOnePrimaryOnceTheNetworkHeals() {
        AtomicInteger runs = new AtomicInteger();
        AtomicInteger promotions = new AtomicInteger();
        Simulation.forSeeds(100, simulation -> {
            RandomGenerator random = simulation.random();
            int sentinels = random.nextInt(3, 6);
            Deployment deployment =
                    new Deployment(simulation, random.nextInt(2, 5), sentinels, random.nextInt(1, sentinels));
            for (int fault = 0; fault < FAULTS; fault++) {
                strike(simulation, deployment);
                simulation.runFor(random.nextLong(MOST_MILLIS_BETWEEN_FAULTS));
            }
            repair(simulation, deployment);
            deployment.await("there is one primary", deployment::isSettled);
            ModelServer primary = deployment.primary();
            simulation.runFor(3 * Deployment.FAILOVER_TIMEOUT_MILLIS);
            assertThat(deployment.isSettled() && deployment.primary().equals(primary))
                    .as("it stays so")
                    .isTrue();
            runs.incrementAndGet();
            promotions.addAndGet(deployment.promotions);
        });
        System.out.println(runs + " schedules with " + promotions + " promotions");
        assertThat(promotions.get())
                .as("promotions, without which nothing was tested")
                .isGreaterThanOrEqualTo(runs.get() / 3);
    }

    private static void strike(Simulation simulation, Deployment deployment) {
        RandomGenerator random = simulation.random();
        Network network = simulation.network();
        SimulatedSentinel sentinel = simulation.pick(deployment.sentinels);
        Node victim =
                random.nextBoolean() ? deployment.server(sentinel.primary()).node : simulation.pick(network.nodes());
        switch (random.nextInt(14)) {
            case 0, 1 -> victim.crash();
            case 2 -> victim.powerOff();
            case 3 -> network.nodes().forEach(Node::restart);
            case 4 ->
                network.partition(network.nodes().stream()
                        .filter(_ -> random.nextInt(3) == 0)
                        .toList());
            case 5 -> network.partition(List.of(victim));
            case 6 -> network.cut(victim, sentinel.node);
            case 7, 8 -> network.heal();
            case 9 -> network.breakAnyConnection();
            case 10 -> network.delayUpTo(simulation.pick(List.of(2, 50, 400)));
            case 11 -> sentinel.diskFails = !sentinel.diskFails;
            case 12 -> sentinel.clockError += random.nextLong(-5000, 5000);
            default -> restartAfterNextVote(simulation, sentinel);
        }
    }

    /** The moment at which a vote that was not saved would be given twice. */
    private static void restartAfterNextVote(Simulation simulation, SimulatedSentinel sentinel) {
        var checks = sentinel.observer;
        sentinel.observer = checks.andThen((channel, _) -> {
            if (channel.equals("+vote-for-leader")) {
                sentinel.observer = checks;
                simulation.after(1, () -> {
                    sentinel.node.crash();
                    sentinel.node.restart();
                });
            }
        });
    }

    private static void repair(Simulation simulation, Deployment deployment) {
        simulation.network().heal();
        simulation.network().delayUpTo(5);
        simulation.network().nodes().forEach(Node::restart);
        deployment.sentinels.forEach(sentinel -> sentinel.diskFails = false);
        simulation.runFor(2 * Deployment.DOWN_AFTER_MILLIS); // For orders that a partition held up.
    }
}
