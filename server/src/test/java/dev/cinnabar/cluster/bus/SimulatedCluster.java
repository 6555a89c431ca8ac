package dev.cinnabar.cluster.bus;

import dev.cinnabar.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Servers set up as the admin tool would: the primaries come first, and their replicas follow in turn. */
final class SimulatedCluster {
    final List<SimulatedServer> servers = new ArrayList<>();

    private final Simulation simulation;
    private final int primaries;

    SimulatedCluster(Simulation simulation, int primaries, int replicas, long timeoutMillis) {
        this.simulation = simulation;
        this.primaries = primaries;
        for (int i = 0; i < primaries + replicas; i++) {
            servers.add(new SimulatedServer(simulation, "10.0." + i / 250 + "." + (i % 250 + 1), timeoutMillis));
        }
    }

    SimulatedServer get(int index) {
        return servers.get(index);
    }

    SimulatedCluster form() {
        for (int i = 0; i < servers.size(); i++) {
            Orders orders = get(i).node.orders();
            orders.setEpoch(i + 1L);
            if (i < primaries) {
                orders.addSlots(SlotSet.range(i * SlotSet.SLOTS / primaries, (i + 1) * SlotSet.SLOTS / primaries - 1));
            }
            if (i > 0) {
                orders.meet(get(0).machine.host(), SimulatedServer.PORT, SimulatedServer.BUS_PORT);
            }
        }
        settle("the servers have met", 120_000);
        for (int i = primaries; i < servers.size(); i++) {
            get(i).node.orders().replicate(get(i).viewOf(get(i % primaries)));
        }
        settle("the replicas are known", 120_000);
        return this;
    }

    List<SimulatedServer> running() {
        return servers.stream().filter(server -> server.machine.isUp()).toList();
    }

    /** Waits until every running server is up and sees every other as that sees itself. */
    void settle(String what, long limitMillis) {
        long end = simulation.now() + limitMillis;
        String difference;
        while ((difference = difference()) != null) {
            if (simulation.now() >= end) {
                throw new AssertionError("Waited in vain until " + what + ": " + difference);
            }
            simulation.runFor(ClusterNode.TICK_MILLIS);
        }
    }

    private String difference() {
        List<SimulatedServer> running = running();
        if (running.stream().mapToInt(server -> server.me().slots().size()).sum() != SlotSet.SLOTS) {
            return "not every slot has one owner: "
                    + running.stream().map(this::describe).toList();
        }
        for (SimulatedServer observer : running) {
            if (!observer.node.isUp()) {
                return describe(observer) + " is down";
            }
        }
        for (SimulatedServer observer : running) {
            for (SimulatedServer subject : running) {
                if (!agrees(observer.viewOf(subject), subject.me())) {
                    return describe(observer) + " misjudges " + describe(subject) + "\n"
                            + NodesFile.write(observer.topology(), false);
                }
            }
        }
        return null;
    }

    private static boolean agrees(Member seen, Member truth) {
        return seen != null
                && seen.health() == Member.Health.WELL
                && seen.slots().equals(truth.slots())
                && seen.isReplica() == truth.isReplica()
                && Objects.equals(
                        seen.primaryOrSelf().id(), truth.primaryOrSelf().id())
                && !truth.primaryOrSelf().isReplica();
    }

    private String describe(SimulatedServer server) {
        return NodesFile.describe(server.topology(), server.me(), false);
    }
}
