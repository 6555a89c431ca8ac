package dev.cinnabar.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.simulation.Simulation;
import org.junit.jupiter.api.Test;

/** {@code -Dnodes=1000} runs it at full size, which needs 3 GB of heap. */
class LargeClusterTest {
    private static final long TIMEOUT = 15_000;
    private static final long PING_PERIOD = TIMEOUT / 2;
    private static final int NODES = Integer.getInteger("nodes", 100);

    @Test
    void formsAndSurvivesTheLossOfATenthOfItsPrimaries() {
        Simulation simulation = new Simulation(1);
        SimulatedCluster cluster = new SimulatedCluster(simulation, NODES / 2, NODES / 2, TIMEOUT);
        cluster.servers.forEach(server -> server.keepsFile = false);
        long start = simulation.now();
        cluster.form();
        long formingMillis = simulation.now() - start;

        simulation.runFor(TIMEOUT);
        long bytesBefore = sentBytes(cluster);
        simulation.runFor(PING_PERIOD);
        long bytesPerSecond = (sentBytes(cluster) - bytesBefore) * 1000 / PING_PERIOD / NODES;

        for (int i = 0; i < NODES / 2; i += 10) {
            cluster.get(i).machine.crash();
        }
        start = simulation.now();
        cluster.settle("all are replaced", 2 * TIMEOUT);
        long outageMillis = simulation.now() - start;

        System.out.printf(
                "%d nodes: formed in %d ms, recovered in %d ms, each sends %d bytes a second%n",
                NODES, formingMillis, outageMillis, bytesPerSecond);
        assertThat(formingMillis).isLessThan(2 * TIMEOUT);
        assertThat(outageMillis).isGreaterThan(TIMEOUT);
    }

    private static long sentBytes(SimulatedCluster cluster) {
        return cluster.servers.stream()
                .mapToLong(server -> server.node.traffic().sentBytes())
                .sum();
    }
}
