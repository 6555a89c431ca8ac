package dev.cinnabar.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.simulation.Simulation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Simulated servers and sentinels. From its events it checks, all the time, the rules that make an election safe. */
final class Deployment {
    static final long DOWN_AFTER_MILLIS = 1000;
    static final long FAILOVER_TIMEOUT_MILLIS = 5000;

    private record Voter(String id, long epoch) {}

    final List<ModelServer> servers = new ArrayList<>();
    final List<SimulatedSentinel> sentinels = new ArrayList<>();
    final Map<Long, String> leaders = new HashMap<>();
    int promotions;
    private final Simulation simulation;
    private final Map<Voter, String> votes = new HashMap<>();
    private final Set<String> authorised = new HashSet<>();

    /** Returns once every sentinel has found everything, and saved it. */
    Deployment(Simulation simulation, int serverCount, int sentinelCount, int quorum) {
        this.simulation = simulation;
        for (int index = 0; index < serverCount; index++) {
            ModelServer server = new ModelServer(simulation, "127.0.1." + index, index == 0 ? null : "127.0.1.0");
            server.whenPromotedBy = name -> {
                assertThat(authorised).as("leaders").contains(name);
                promotions++;
            };
            servers.add(server);
        }
        simulation.runFor(500);
        String file = "monitor g 127.0.1.0 %d %d\ndown-after-milliseconds g %d\nfailover-timeout g %d"
                .formatted(ModelServer.PORT, quorum, DOWN_AFTER_MILLIS, FAILOVER_TIMEOUT_MILLIS);
        for (int index = 0; index < sentinelCount; index++) {
            SimulatedSentinel sentinel = new SimulatedSentinel(simulation, "127.0.2." + index, file);
            sentinel.observer = (channel, message) -> check(sentinel, channel, message);
            sentinels.add(sentinel);
        }
        await(
                "all have met",
                () -> sentinels.stream()
                        .allMatch(each -> each.group().peers.size() == sentinelCount - 1
                                && each.group().replicas.size() == serverCount - 1));
        simulation.runFor(3 * Sentinel.TICK_MILLIS);
    }

    ModelServer server(String host) {
        return servers.stream()
                .filter(server -> server.node.host().equals(host))
                .findAny()
                .orElseThrow();
    }

    ModelServer primary() {
        return server(sentinels.getFirst().primary());
    }

    /** One primary, which every other server follows and every sentinel names. */
    boolean isSettled() {
        ModelServer primary = primary();
        return primary.source == null
                && servers.stream().allMatch(server -> server.equals(primary) || server.follows(primary))
                && sentinels.stream()
                        .allMatch(each -> each.primary().equals(primary.node.host())
                                && !each.group().isTroubled());
    }

    /** Asks once for each tick, as asking after every event would take most of the time. */
    void await(String what, BooleanSupplier condition) {
        for (long waited = 0; !condition.getAsBoolean(); waited += Sentinel.TICK_MILLIS) {
            assertThat(waited).as("time until " + what).isLessThan(180_000);
            simulation.runFor(Sentinel.TICK_MILLIS);
        }
    }

    private void check(SimulatedSentinel source, String channel, String message) {
        String id = source.sentinel.id;
        if (channel.equals("+vote-for-leader")) {
            String[] words = message.split(" ", -1);
            assertThat(source.disk).as("the voter's file").contains(List.of("leader-epoch", "g", words[1]));
            assertThat(votes.put(new Voter(id, Long.parseLong(words[1])), words[0]))
                    .as("an earlier vote in the same epoch")
                    .isNull();
        } else if (channel.equals("+elected-leader")) {
            authorised.add(source.sentinel.clientName("cmd"));
            Failover failover = source.group().failover();
            if (!failover.forced) {
                assertThat(leaders.put(failover.epoch, id))
                        .as("another leader of the epoch")
                        .isNull();
                assertThat(sentinels.stream()
                                .filter(each -> id.equals(votes.get(new Voter(each.sentinel.id, failover.epoch)))))
                        .as("the leader's voters")
                        .hasSizeGreaterThan(sentinels.size() / 2);
            }
        }
    }
}
