package dev.cinnabar.app.proxy.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers come and go while writers check every reply against a model. */
class ReshardUnderTrafficTest extends Rig {
    /** So that a loaded machine does not make a healthy proxy look stalled. */
    private static final String PATIENT = "--grace=120000";

    /** With modula, keys move between all servers, in both directions. */
    @ParameterizedTest
    @ValueSource(strings = {"ketama", "modula"})
    void addingAndRemovingLosesNothing(String distribution) {
        addAndRemove(this::server, "distribution: " + distribution);
    }

    @Test
    @Tag("peer")
    void addingAndRemovingLosesNothingOnRealRedis() {
        addAndRemove(this::realRedis, "distribution: modula, redis_db: 3");
    }

    @Test
    @Tag("peer")
    void keysMoveBetweenCinnabarAndRealRedis() {
        int[] made = {0};
        addAndRemove(
                () -> made[0]++ % 2 == 0 ? realRedis() : server("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"),
                "");
    }

    @Test
    void aProxyWithTheOldFileJoinsAnInterruptedReshard() {
        String pool = pool("", server(), server());
        String addition = "--add=" + line(server(), 2);
        Traffic traffic = closeLater(new Traffic(proxy(pool)));
        assertThatThrownBy(() -> run(
                        pool,
                        () -> {
                            throw new IllegalStateException("interrupted");
                        },
                        addition,
                        PATIENT))
                .hasMessage("interrupted");
        traffic.proxies.add(proxy(pool));
        traffic.advance();
        reload(traffic.proxies.getFirst(), pool + "timeout: 60000");
        traffic.advance();
        assertThat(run(pool, traffic::advance, addition)).contains("Resuming");
        traffic.verify();
        assertThat(traffic.errors).isEmpty();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aStalledProxyAndAKilledOneDoNoHarm() {
        int first = server();
        String pool = pool("", first, server());
        Program victim = proxyProcess(pool);
        int survivor = proxy(pool);
        Traffic traffic = closeLater(new Traffic(survivor, victim.port()));
        Traffic others = closeLater(new Traffic(survivor));

        signal(victim, "STOP");
        String output = run(pool, others::advance, "--add=" + line(server(), 2), "--grace=200");
        others.advance();
        signal(victim, "CONT");
        traffic.advance();

        run(
                pool,
                () -> {
                    if (traffic.proxies.contains(victim.port())) {
                        traffic.advance();
                        victim.process().destroyForcibly().onExit().join();
                        traffic.proxies.removeIf(port -> port == victim.port());
                    }
                    traffic.advance();
                },
                "--remove=s0",
                PATIENT);
        assertThat(ask(first, "DBSIZE")).isEqualTo(":0");
        traffic.verify();
        others.verify();
        assertThat(output).contains("did not follow in time");
    }

    @Test
    void reloadsLoseNothing() {
        String pool = pool("", server(), server());
        int proxy = proxy(pool);
        Traffic traffic = closeLater(new Traffic(proxy));
        for (String change : new String[] {"server_connections: 3", "timeout: 60000", "preconnect: true", "", ""}) {
            reload(proxy, pool + change);
            traffic.advance();
        }
        traffic.verify();
        assertThat(traffic.errors).isEmpty();
    }

    private void addAndRemove(IntSupplier servers, String settings) {
        int first = servers.getAsInt();
        String pool = pool(settings, first, servers.getAsInt());
        int added = servers.getAsInt();
        Traffic traffic = closeLater(new Traffic(proxy(pool), proxy(pool)));

        run(pool, traffic::advance, "--add=" + line(added, 2), PATIENT);
        assertThat(ask(added, "INFO keyspace")).contains("keys=");
        traffic.advance();
        run(pool, traffic::advance, "--remove=s0", PATIENT);
        assertThat(ask(first, "INFO keyspace")).doesNotContain("keys=");

        traffic.proxies.add(proxy(pool));
        traffic.verify();
        assertThat(traffic.errors).isEmpty();
    }

    /** The action runs each time that the command has emptied a server of the keys that leave it. */
    private String run(String pool, Runnable midway, String... options) {
        Consumer<String> listener = line -> {
            if (line.startsWith("Moved")) {
                midway.run();
            }
        };
        Outcome outcome = reshard(
                pool,
                listener,
                Stream.concat(Stream.of(options), Stream.of("--script-keys=declared"))
                        .toArray(String[]::new));
        assertThat(outcome.status()).as("%s", outcome).isZero();
        return outcome.output();
    }

    private static void signal(Program program, String name) {
        try {
            String command = "kill -" + name + " " + program.process().pid();
            assertThat(new ProcessBuilder("sh", "-c", command)
                            .start()
                            .onExit()
                            .join()
                            .exitValue())
                    .isZero();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
