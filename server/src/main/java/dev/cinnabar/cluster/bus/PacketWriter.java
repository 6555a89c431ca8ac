package dev.cinnabar.cluster.bus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes a packet in the {@link Format}. */
final class PacketWriter {
    private final ByteBuffer out;
    private final boolean tls;

    private PacketWriter(int bytes, boolean tls) {
        out = ByteBuffer.allocate(bytes);
        this.tls = tls;
    }

    /** In pieces. The sender's slots are nine tenths of a short message, so packets that wait for a link share them. */
    static List<byte[]> encode(Packet packet, boolean tls) {
        List<byte[]> extensions =
                packet.body() instanceof Packet.Gossip gossip ? extensions(gossip.extensions()) : List.of();
        int length = Format.HEADER_BYTES + size(packet.body()) + (int) Wire.bytesOf(extensions);
        PacketWriter front = new PacketWriter(Format.BYTES_BEFORE_SLOTS, tls);
        front.headerBeforeSlots(packet, length);
        PacketWriter back = new PacketWriter(length - Format.BYTES_BEFORE_SLOTS - SlotSet.BITMAP_BYTES, tls);
        back.headerAfterSlots(packet.sender(), extensions.size());
        back.body(packet.body());
        extensions.forEach(back.out::put);
        return List.of(front.out.array(), packet.sender().slots().bitmap(), back.out.array());
    }

    private static int size(Packet.Body body) {
        return switch (body) {
            case Packet.Nothing _ -> 0;
            case Packet.Gossip gossip -> gossip.rumours().size() * Format.RUMOUR_BYTES;
            case Packet.Failure _ -> Member.ID_LENGTH;
            case Packet.Update _ -> Long.BYTES + Member.ID_LENGTH + SlotSet.BITMAP_BYTES;
            case Packet.Publication(Slice channel, Slice message) ->
                2 * Integer.BYTES + channel.length() + message.length();
        };
    }

    private void headerBeforeSlots(Packet packet, int length) {
        Packet.Sender sender = packet.sender();
        out.putInt(Format.SIGNATURE).putInt(length);
        small(Format.VERSION);
        small(sender.contact().port(tls));
        small(packet.type().code);
        small(packet.body() instanceof Packet.Gossip gossip ? gossip.rumours().size() : 0);
        out.putLong(sender.currentEpoch()).putLong(sender.configEpoch()).putLong(sender.replicationOffset());
        text(sender.id(), Member.ID_LENGTH);
    }

    private void headerAfterSlots(Packet.Sender sender, int extensions) {
        text(sender.primaryId() == null ? "" : sender.primaryId(), Member.ID_LENGTH);
        text(sender.contact().ip(), Format.IP_BYTES);
        small(extensions);
        text("", Format.UNUSED_HEADER_BYTES);
        small(sender.contact().port(!tls));
        small(sender.contact().busPort());
        small(Format.MYSELF
                | (sender.primaryId() == null ? Format.PRIMARY : Format.REPLICA)
                | (sender.refusesFailover() ? Format.NO_FAILOVER : 0));
        out.put((byte) (sender.seesClusterUp() ? 0 : 1));
        out.put((byte) ((sender.paused() ? Format.PAUSED : 0)
                | (sender.forced() ? Format.FORCED : 0)
                | (sender.knowsExtensions() ? Format.KNOWS_EXTENSIONS : 0)));
        small(0);
    }

    private void body(Packet.Body body) {
        switch (body) {
            case Packet.Nothing _ -> {}
            case Packet.Gossip gossip -> gossip.rumours().forEach(this::rumour);
            case Packet.Failure failure -> text(failure.id(), Member.ID_LENGTH);
            case Packet.Update update -> {
                out.putLong(update.configEpoch());
                text(update.id(), Member.ID_LENGTH);
                out.put(update.slots().bitmap());
            }
            case Packet.Publication(Slice channel, Slice message) -> {
                out.putInt(channel.length()).putInt(message.length());
                out.put(channel.array(), channel.offset(), channel.length());
                out.put(message.array(), message.offset(), message.length());
            }
        }
    }

    private void rumour(Packet.Rumour rumour) {
        Contact contact = rumour.contact();
        text(rumour.id(), Member.ID_LENGTH);
        out.putInt((int) rumour.pingSentAt()).putInt((int) rumour.pongReceivedAt());
        text(contact.ip(), Format.IP_BYTES);
        small(contact.port(tls));
        small(contact.busPort());
        int health = switch (rumour.health()) {
            case WELL -> 0;
            case SUSPECTED -> Format.SUSPECTED;
            case FAILED -> Format.FAILED;
        };
        small(health
                | (rumour.isReplica() ? Format.REPLICA : Format.PRIMARY)
                | (contact.ip().isEmpty() ? Format.NO_ADDRESS : 0));
        small(contact.port(!tls));
        small(0);
    }

    private static List<byte[]> extensions(Packet.@Nullable Extensions given) {
        List<byte[]> all = new ArrayList<>();
        if (given != null) {
            addText(all, Format.HOSTNAME, given.hostname(), 1);
            addText(all, Format.HUMAN_NAME, given.humanName(), 1);
            given.forgotten()
                    .forEach((id, seconds) -> all.add(extension(Format.FORGOTTEN, id, Long.BYTES)
                            .putLong(seconds)
                            .array()));
            addText(all, Format.SHARD_ID, given.shardId(), 0);
            addText(all, Format.SECRET, given.secret(), 0);
        }
        return all;
    }

    private static void addText(List<byte[]> all, int type, String text, int closingZeros) {
        if (!text.isEmpty()) {
            all.add(extension(type, text, closingZeros).array());
        }
    }

    private static ByteBuffer extension(int type, String text, int furtherBytes) {
        int length =
                Format.EXTENSION_HEADER_BYTES + Math.ceilDiv(text.length() + furtherBytes, Long.BYTES) * Long.BYTES;
        return ByteBuffer.allocate(length)
                .putInt(length)
                .putShort((short) type)
                .putShort((short) 0)
                .put(text.getBytes(ISO_8859_1));
    }

    private void small(int value) {
        out.putShort((short) value);
    }

    private void text(String text, int width) {
        out.put(out.position(), text.getBytes(ISO_8859_1), 0, Math.min(text.length(), width))
                .position(out.position() + width);
    }
}
