package dev.cinnabar.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class PacketTest {
    private static final String ID = "a".repeat(40);
    private static final Contact CONTACT = new Contact("10.9.9.9", 1, 2, 3);
    private static final SlotSet SLOTS = SlotSet.range(7, 64).plus(SlotSet.of(16_383));

    private static List<Packet> samples(String senderId, String subjectId) {
        var sender = new Packet.Sender(senderId, CONTACT, null, SLOTS, 4, 5, 6, true, false, true, true, false);
        var rumour = new Packet.Rumour(subjectId, CONTACT, true, Member.Health.SUSPECTED, 7, 8);
        var extensions = new Packet.Extensions("host.test", "12345678", ID, Map.of(ID, 9L), ID);
        return List.of(
                new Packet(PacketType.PING, sender, new Packet.Gossip(List.of(rumour, rumour), extensions)),
                new Packet(PacketType.MEET, sender, new Packet.Gossip(List.of(), null)),
                new Packet(PacketType.FAIL, sender, new Packet.Failure(subjectId)),
                new Packet(PacketType.UPDATE, sender, new Packet.Update(subjectId, 10, SLOTS)),
                new Packet(PacketType.PUBLISH, sender, new Packet.Publication(Slice.of("c"), Slice.of(""))),
                new Packet(PacketType.VOTE_REQUEST, sender, new Packet.Nothing()));
    }

    @Test
    void everyKindSurvivesEncoding() throws ProtocolException {
        for (Packet packet : samples(ID, ID)) {
            assertThat(PacketReader.decode(Simulation.join(PacketWriter.encode(packet, true)), true))
                    .isEqualTo(packet);
        }
    }

    @Test
    void spoiltPacketsNeverBreakANodeOrItsFile() {
        Simulation.forSeeds(10, simulation -> {
            SimulatedCluster cluster = new SimulatedCluster(simulation, 3, 1, 2000).form();
            Node intruder = simulation.network().add("10.9.9.9");
            intruder.start(() -> {});
            SimulatedServer victim = cluster.get(0);
            for (int round = 0; round < 500; round++) {
                String sender = simulation.pick(cluster.servers).me().id();
                Packet packet = simulation.pick(
                        samples(sender, simulation.pick(cluster.servers).me().id()));
                Wire wire = intruder.dial(new Address(victim.machine.host(), SimulatedServer.BUS_PORT), new Deaf());
                wire.send(spoil(Simulation.join(PacketWriter.encode(packet, false)), simulation.random()));
                simulation.runFor(15);
                wire.close();
            }
            victim.node.orders().save();
            assertThat(victim.savedTopology().myself().slots())
                    .isEqualTo(victim.me().slots());
        });
    }

    @Test
    void aMalformedPacketCostsOnlyItsLink() {
        Simulation.forSeeds(1, simulation -> {
            SimulatedCluster cluster = new SimulatedCluster(simulation, 3, 0, 2000).form();
            Deaf listener = new Deaf();
            byte[] packet = Simulation.join(
                    PacketWriter.encode(samples(cluster.get(1).me().id(), ID).getFirst(), false));
            packet[15] = 100; // The number of rumours.
            cluster.get(1)
                    .machine
                    .dial(new Address(cluster.get(0).machine.host(), SimulatedServer.BUS_PORT), listener)
                    .send(packet);
            simulation.runUntil("the link is closed", 100, () -> listener.closed);
            cluster.settle("nothing has changed", 0);
        });
    }

    private static byte[] spoil(byte[] packet, RandomGenerator random) {
        byte[] bytes = random.nextInt(8) == 0 ? Arrays.copyOf(packet, random.nextInt(8, packet.length + 64)) : packet;
        ByteBuffer.wrap(bytes).putInt(4, bytes.length);
        for (int flips = random.nextInt(4); flips > 0; flips--) {
            int at = random.nextBoolean() ? random.nextInt(80) : random.nextInt(2128, 2128 + 512);
            bytes[at % bytes.length] = (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(-1, 11));
        }
        return bytes;
    }

    private static final class Deaf implements Wire.Listener {
        boolean closed;

        @Override
        public void received(ByteBuffer data) {}

        @Override
        public void closed(String reason) {
            closed = true;
        }
    }
}
