package dev.cinnabar.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.simulation.Simulation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptsTest {
    private final Simulation simulation = new Simulation(0);
    private final SimulatedSentinel host = new SimulatedSentinel(simulation, "127.0.2.0", "");
    private final Scripts scripts = host.sentinel.scripts;

    private void endLast(int status) {
        host.launches.getLast().end().accept(status);
    }

    @Test
    void statusOneIsRetriedAtDoublingIntervalsAndThenReported() {
        host.sentinel.options.set(Option.SCRIPT_RETRY_DELAY, "200");
        scripts.add("notify", List.of());
        List<Long> gaps = new ArrayList<>();
        for (int attempt = 1; attempt <= Scripts.MOST_ATTEMPTS; attempt++) {
            long before = simulation.now();
            simulation.runUntil("it runs", 100_000, () -> scripts.running() == 1);
            gaps.add(simulation.now() - before);
            endLast(1);
        }
        assertThat(gaps.subList(1, 5)).containsExactly(200L, 400L, 800L, 1600L);
        assertThat(scripts.jobs).isEmpty();
        assertThat(host.events).containsExactly("-script-error");
    }

    @Test
    void statusTwoIsFinalAndAScriptThatHangsIsKilledAndRetried() {
        scripts.add("hangs", List.of());
        scripts.add("fails", List.of());
        simulation.runFor(Sentinel.TICK_MILLIS);
        endLast(2);
        simulation.runFor(100_000);
        assertThat(host.events).containsExactly("-script-error", "-script-timeout");
        assertThat(host.launches).map(launch -> launch.command().getFirst()).containsExactly("hangs", "fails", "hangs");
    }

    @Test
    void theQueueIsBoundedAndDropsItsOldest() {
        for (int index = 0; index < Scripts.MOST_JOBS + 3; index++) {
            scripts.add("notify", List.of(Integer.toString(index)));
        }
        simulation.runFor(1000);
        assertThat(scripts.jobs).hasSize(Scripts.MOST_JOBS);
        assertThat(host.launches).hasSize(Scripts.MOST_RUNNING);
        assertThat(host.launches.getFirst().command()).containsExactly("notify", "3");
    }

    @Test
    void theLeaderAndEachObserverReconfigureClientsOnce() {
        Deployment deployment = new Deployment(new Simulation(1), 2, 3, 2);
        deployment.sentinels.forEach(each -> each.group().options.set(Option.CLIENT_RECONFIG_SCRIPT, "move"));
        deployment.primary().node.crash();
        deployment.await(
                "all have run it", () -> deployment.sentinels.stream().noneMatch(each -> each.launches.isEmpty()));
        String move = " start 127.0.1.0 6379 127.0.1.1 6379";
        assertThat(deployment.sentinels)
                .flatMap(each -> each.launches)
                .map(launch -> String.join(" ", launch.command()))
                .containsExactlyInAnyOrder("move g leader" + move, "move g observer" + move, "move g observer" + move);
    }
}
