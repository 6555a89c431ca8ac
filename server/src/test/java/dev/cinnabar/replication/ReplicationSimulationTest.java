package dev.cinnabar.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.config.Config;
import dev.cinnabar.simulation.Network;
import dev.cinnabar.simulation.Simulation;
import dev.cinnabar.stats.Counter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** Besides what each test asserts, {@link SimulatedData} checks throughout that an id and an offset mean one state. */
class ReplicationSimulationTest {
    private static final long PATIENCE_MILLIS = 60_000;

    @Test
    void anyScheduleOfFaultsEndsWithEqualData() {
        Simulation.forSeeds(300, simulation -> {
            Group group = new Group(simulation, 2 + simulation.random().nextInt(4));
            group.arrangeAsTree();
            for (int faults = 5 + simulation.random().nextInt(20); faults > 0; faults--) {
                group.writeFor(simulation.random().nextInt(simulation.random().nextBoolean() ? 60 : 3000));
                group.strike();
            }
            group.repair();
            group.arrangeAsTree();
            group.writeFor(500);
            group.awaitAgreement();
            group.checkNothingLeaks();
        });
    }

    @Test
    void brokenLinksAndCleanRestartsNeedNoFullSync() {
        Simulation.forSeeds(30, simulation -> {
            Group group = Group.settled(simulation);
            for (int round = 0; round < 5; round++) {
                simulation.network().breakAnyConnection();
                group.writeFor(200);
                group.awaitAgreement();
                SimulatedServer server = simulation.pick(group.servers);
                server.save();
                server.node.crash();
                server.node.restart();
                group.awaitAgreement();
                assertThat(server.host.total(Counter.SYNC_FULL)).isZero();
            }
            assertThat(group.fullSyncs()).isLessThanOrEqualTo(group.servers.size() - 1);
        });
    }

    @Test
    void aFailoverLosesNoWriteAndNeverHasTwoWriters() {
        Simulation.forSeeds(30, simulation -> {
            Group group = Group.settled(simulation);
            SimulatedServer old = group.servers.getFirst();
            long fullSyncs = group.fullSyncs();
            group.writeFor(100);
            long hash = old.data.hash;
            old.replicator.failover.start(new Failover.Request(null, Failover.NO_TIMEOUT, false));
            simulation.runUntil("the failover ends", PATIENCE_MILLIS, () -> {
                assertThat(group.servers.stream().filter(server -> server.data.isWritable()))
                        .hasSizeLessThan(2);
                return !old.replicator.failover.isUnderWay();
            });
            group.awaitAgreement();
            assertThat(old.replicator.isReplica()).isTrue();
            assertThat(old.data.hash).isEqualTo(hash);
            assertThat(group.fullSyncs()).isEqualTo(fullSyncs);
        });
    }

    @Test
    void aFailoverWhoseAnswerIsLostLeavesOnePrimary() {
        Simulation.forSeeds(10, simulation -> {
            Group group = Group.settled(simulation);
            SimulatedServer old = group.servers.getFirst();
            old.replicator.failover.start(new Failover.Request(null, Failover.NO_TIMEOUT, false));
            simulation.runUntil(
                    "the target takes over",
                    PATIENCE_MILLIS,
                    () -> group.servers.stream().anyMatch(server -> server.data.isWritable()));
            old.replicator.attempt().closed("the answer was lost");
            simulation.runUntil("the failover ends", PATIENCE_MILLIS, () -> !old.replicator.failover.isUnderWay());
            assertThat(old.replicator.isReplica()).isTrue();
            group.awaitAgreement();
        });
    }

    @Test
    void aShortPauseKeepsTheOffsetStillAndALongOneKeepsTheLinks() {
        Simulation.forSeeds(3, simulation -> {
            Group group = Group.settled(simulation);
            group.configs.forEach(config -> config.set("repl-timeout", "60").set("repl-ping-replica-period", "10"));
            SimulatedServer primary = group.servers.getFirst();
            long offset = primary.replicator.history.offset();
            primary.data.holdWrites(true);
            simulation.runFor(15_000);
            assertThat(primary.replicator.history.offset()).isEqualTo(offset);
            long resumptions = primary.host.total(Counter.SYNC_PARTIAL_OK);
            simulation.runFor(200_000);
            assertThat(primary.host.total(Counter.SYNC_PARTIAL_OK)).isEqualTo(resumptions);
        });
    }

    private static final class Group {
        final List<SimulatedServer> servers = new ArrayList<>();
        private final List<Config> configs = new ArrayList<>();
        private final Simulation simulation;
        private final RandomGenerator random;
        private final Network network;

        Group(Simulation simulation, int size) {
            this.simulation = simulation;
            random = simulation.random();
            network = simulation.network();
            Map<SimulatedData.Place, Long> hashes = new HashMap<>();
            for (int index = 0; index < size; index++) {
                configs.add(randomConfig("node" + index));
                servers.add(new SimulatedServer(simulation, "node" + index, configs.getLast(), hashes));
            }
        }

        /** Three servers that agree, the first being the primary, with room in their backlogs. */
        static Group settled(Simulation simulation) {
            Group group = new Group(simulation, 3);
            group.configs.forEach(
                    config -> config.set("repl-backlog-size", "1mb").set("repl-backlog-ttl", "0"));
            group.repair();
            group.arrangeAsTree();
            group.writeFor(500);
            group.awaitAgreement();
            return group;
        }

        void arrangeAsTree() {
            Collections.shuffle(servers, random);
            servers.getFirst().follow(null);
            for (int index = 1; index < servers.size(); index++) {
                servers.get(index).follow(servers.get(random.nextInt(index)));
            }
        }

        void writeFor(long millis) {
            for (long end = simulation.now() + millis; simulation.now() < end; ) {
                servers.forEach(server -> server.command(server.data::write));
                simulation.runFor(random.nextInt(120));
            }
        }

        void strike() {
            SimulatedServer server = simulation.pick(servers);
            SimulatedServer other = simulation.pick(servers);
            switch (random.nextInt(16)) {
                case 0, 1, 2 -> network.breakAnyConnection();
                case 3 -> network.partition(List.of(server.node));
                case 4 -> network.heal();
                case 5 -> network.delayUpTo(random.nextInt(300));
                case 6 -> server.command(server.node::crash);
                case 7 -> server.command(server.node::powerOff);
                case 8, 9 -> servers.forEach(each -> each.node.restart());
                case 10 -> server.command(server::save);
                case 11 -> server.follow(other);
                case 12 -> server.follow(null);
                case 13 -> server.command(() -> server.replicator.failover.abort("by the scenario"));
                default ->
                    servers.forEach(each -> each.command(() -> each.replicator.failover.start(failoverTo(other))));
            }
        }

        void repair() {
            network.heal();
            network.delayUpTo(5);
            for (SimulatedServer server : servers) {
                server.node.restart();
                server.data.faulty = false;
                server.command(() -> server.replicator.failover.abort("the faults are over"));
            }
            simulation.runFor(1000); // A request to take over may still be on its way.
        }

        void awaitAgreement() {
            simulation.runUntil("all servers agree", PATIENCE_MILLIS, this::agrees);
        }

        long fullSyncs() {
            return servers.stream()
                    .mapToLong(server -> server.host.total(Counter.SYNC_FULL))
                    .sum();
        }

        void checkNothingLeaks() {
            servers.forEach(server -> server.replicator.close());
            simulation.runFor(3000);
            for (SimulatedServer server : servers) {
                assertThat(server.host.allocator.metric().usedHeapMemory()).isZero();
            }
        }

        private boolean agrees() {
            SimulatedServer first = servers.getFirst();
            int primaries = 0;
            for (SimulatedServer server : servers) {
                Uplink uplink = server.replicator.uplink();
                primaries += uplink == null ? 1 : 0;
                if ((uplink != null && !uplink.isUp())
                        || server.data.hash != first.data.hash
                        || server.replicator.history.offset() != first.replicator.history.offset()
                        || !server.replicator.history.id().equals(first.replicator.history.id())) {
                    return false;
                }
            }
            return primaries == 1;
        }

        private Failover.Request failoverTo(SimulatedServer target) {
            return random.nextBoolean()
                    ? new Failover.Request(null, Failover.NO_TIMEOUT, false)
                    : new Failover.Request(target.address(), 1 + random.nextInt(2000), random.nextBoolean());
        }

        private Config randomConfig(String name) {
            return Config.defaults()
                    .set("replica-announce-ip", name)
                    .set("repl-timeout", "4")
                    .set("repl-ping-replica-period", "1")
                    .set("repl-backlog-ttl", simulation.pick(List.of("0", "2")))
                    .set("repl-backlog-size", simulation.pick(List.of("100", "1000", "100000")))
                    .set("repl-spill-limit", simulation.pick(List.of("0", "2000", "1mb")))
                    .set("repl-diskless-sync-delay", simulation.pick(List.of("0", "1")))
                    .set("client-output-buffer-limit", "replica 4000 1000 2");
        }
    }
}
