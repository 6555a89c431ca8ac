package dev.cinnabar.simulation;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final class Transcript implements Wire.Listener {
        final StringBuilder text = new StringBuilder();

        @Override
        public void received(ByteBuffer data) {
            text.append(US_ASCII.decode(data));
        }

        @Override
        public void closed(String reason) {
            text.append("[").append(reason).append("]");
        }
    }

    private static final class Pair {
        final Transcript atCaller = new Transcript();
        final Transcript atServer = new Transcript();
        final Node caller;
        final Node server;
        final Wire wire;

        Pair(Simulation simulation) {
            caller = simulation.network().add("caller");
            server = simulation.network().add("server");
            server.start(() -> server.listen(1, _ -> atServer));
            wire = caller.dial(new Address("server", 1), atCaller);
            simulation.runFor(100);
        }

        void send(String text) {
            wire.send(text.getBytes(US_ASCII));
        }
    }

    @Test
    void aPartitionHoldsBytesUpAndKeepsTheirOrder() {
        Simulation.forSeeds(20, simulation -> {
            Pair pair = new Pair(simulation);
            simulation.network().cut(pair.caller, pair.server);
            pair.send("one ");
            pair.send("two");
            pair.wire.close();
            simulation.runFor(5000);
            assertThat(pair.atServer.text).isEmpty();
            simulation.network().heal();
            simulation.runFor(1000);
            assertThat(pair.atServer.text).hasToString("one two[Connection closed by the peer]");
            assertThat(pair.atCaller.text).isEmpty();
        });
    }

    @Test
    void aLossOfPowerShowsOnlyWhenBytesReachTheRestartedMachine() {
        Simulation.forSeeds(20, simulation -> {
            Pair pair = new Pair(simulation);
            pair.server.powerOff();
            pair.send("lost");
            simulation.runFor(5000);
            assertThat(pair.atCaller.text).isEmpty();
            pair.server.restart();
            simulation.runFor(1000);
            assertThat(pair.atCaller.text).hasToString("[Connection reset by peer]");
            assertThat(pair.atServer.text).isEmpty();
        });
    }

    @Test
    void aBrokenConnectionLosesWhatWasOnItsWay() {
        Simulation.forSeeds(20, simulation -> {
            Pair pair = new Pair(simulation);
            pair.send("lost");
            simulation.network().breakAnyConnection();
            simulation.runFor(100);
            assertThat(pair.atCaller.text).hasToString("[Connection reset by peer]");
            assertThat(pair.atServer.text).hasToString("[Connection reset by peer]");
        });
    }

    @Test
    void aFailureNamesItsSeed() {
        assertThatThrownBy(() -> Simulation.forSeeds(1, simulation -> simulation.runUntil("never", 10, () -> false)))
                .hasMessageContaining("-Dsimulation.seed=");
    }
}
