package dev.cinnabar.cluster.bus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Slice;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes a packet in the {@link Format}. It accepts no text that would spoil {@code nodes.conf} or a reply. */
final class PacketReader {
    private static final List<PacketType> TYPES = List.of(PacketType.values());

    /** Far above any real one, and so that counting on cannot overflow. */
    private static final long LARGEST_EPOCH = 999_999_999_999_999L;

    private final byte[] bytes;
    private final ByteBuffer in;
    private final boolean tls;

    private PacketReader(byte[] bytes, boolean tls) {
        this.bytes = bytes;
        in = ByteBuffer.wrap(bytes);
        this.tls = tls;
    }

    /** The length of the packet that starts with these {@link Format#PREFIX_BYTES}. */
    static int length(ByteBuffer prefix) throws ProtocolException {
        int length = prefix.getInt(Integer.BYTES);
        require(prefix.getInt(0) == Format.SIGNATURE, "it does not speak the bus protocol");
        require(length >= Format.HEADER_BYTES && length <= Format.MOST_BYTES, "a packet has an impossible length");
        return length;
    }

    /** Null for a version or type that is not known here. The packet may point into the array. */
    static @Nullable Packet decode(byte[] whole, boolean tls) throws ProtocolException {
        try {
            return new PacketReader(whole, tls).packet();
        } catch (BufferUnderflowException | IndexOutOfBoundsException _) {
            throw new ProtocolException("a packet is shorter than its contents");
        }
    }

    private @Nullable Packet packet() throws ProtocolException {
        int version = in.position(Format.PREFIX_BYTES).getChar();
        int port = in.getChar();
        int code = in.getChar();
        int rumours = in.getChar();
        if (version != Format.VERSION || code >= TYPES.size()) {
            return null;
        }
        long currentEpoch = epoch();
        long configEpoch = epoch();
        long offset = in.getLong();
        String id = id();
        SlotSet slots = SlotSet.readBitmap(in);
        String primaryId = text(Member.ID_LENGTH);
        require(
                primaryId.isEmpty() || (Member.isValidId(primaryId) && !primaryId.equals(id)),
                "a primary's ID is wrong");
        String ip = word(Format.IP_BYTES);
        int extensions = in.getChar();
        in.position(in.position() + Format.UNUSED_HEADER_BYTES);
        Contact contact = Contact.of(ip, port, in.getChar(), in.getChar(), tls);
        boolean refusesFailover = (in.getChar() & Format.NO_FAILOVER) != 0;
        boolean up = in.get() == 0;
        int marks = in.get();
        in.position(Format.HEADER_BYTES);
        Packet.Sender sender = new Packet.Sender(
                id,
                contact,
                primaryId.isEmpty() ? null : primaryId,
                slots,
                configEpoch,
                currentEpoch,
                offset,
                refusesFailover,
                up,
                (marks & Format.KNOWS_EXTENSIONS) != 0,
                (marks & Format.PAUSED) != 0,
                (marks & Format.FORCED) != 0);
        PacketType type = TYPES.get(code);
        Packet.Body body = body(type, rumours, sender.knowsExtensions() ? extensions : 0);
        require(type == PacketType.MODULE || !in.hasRemaining(), "a packet is longer than its contents");
        return new Packet(type, sender, body);
    }

    private Packet.Body body(PacketType type, int rumours, int extensions) throws ProtocolException {
        return switch (type) {
            case PING, PONG, MEET ->
                new Packet.Gossip(rumours(rumours), extensions == 0 ? null : extensions(extensions));
            case FAIL -> new Packet.Failure(id());
            case UPDATE -> {
                long epoch = epoch();
                yield new Packet.Update(id(), epoch, SlotSet.readBitmap(in));
            }
            case PUBLISH, SHARD_PUBLISH -> {
                int channelBytes = in.getInt();
                int messageBytes = in.getInt();
                yield new Packet.Publication(slice(channelBytes), slice(messageBytes));
            }
            case VOTE_REQUEST, VOTE, PAUSE_REQUEST, MODULE -> new Packet.Nothing();
        };
    }

    private List<Packet.Rumour> rumours(int count) throws ProtocolException {
        List<Packet.Rumour> rumours = new ArrayList<>();
        while (rumours.size() < count) {
            String id = id();
            long pingSentAt = Integer.toUnsignedLong(in.getInt());
            long pongReceivedAt = Integer.toUnsignedLong(in.getInt());
            String ip = word(Format.IP_BYTES);
            int port = in.getChar();
            int busPort = in.getChar();
            int flags = in.getChar();
            Contact contact = Contact.of((flags & Format.NO_ADDRESS) == 0 ? ip : "", port, in.getChar(), busPort, tls);
            in.getChar();
            Member.Health health = (flags & Format.FAILED) != 0
                    ? Member.Health.FAILED
                    : (flags & Format.SUSPECTED) != 0 ? Member.Health.SUSPECTED : Member.Health.WELL;
            rumours.add(
                    new Packet.Rumour(id, contact, (flags & Format.REPLICA) != 0, health, pingSentAt, pongReceivedAt));
        }
        return rumours;
    }

    private Packet.Extensions extensions(int count) throws ProtocolException {
        String hostname = "";
        String humanName = "";
        String shardId = "";
        String secret = "";
        Map<String, Long> forgotten = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            int contentBytes = in.getInt() - Format.EXTENSION_HEADER_BYTES;
            int type = in.getChar();
            in.getChar();
            require(contentBytes % Long.BYTES == 0, "an extension is not padded");
            PacketReader content = new PacketReader(slice(contentBytes).toByteArray(), tls);
            switch (type) {
                case Format.HOSTNAME -> hostname = content.word(contentBytes);
                case Format.HUMAN_NAME -> humanName = content.word(contentBytes);
                case Format.FORGOTTEN -> forgotten.put(content.id(), content.in.getLong());
                case Format.SHARD_ID -> shardId = content.id();
                case Format.SECRET -> secret = content.slice(Member.ID_LENGTH).toString();
                default -> {}
            }
        }
        return new Packet.Extensions(hostname, humanName, shardId, forgotten, secret);
    }

    private long epoch() throws ProtocolException {
        long epoch = in.getLong();
        require(epoch >= 0 && epoch <= LARGEST_EPOCH, "an epoch is out of range");
        return epoch;
    }

    private String id() throws ProtocolException {
        String id = text(Member.ID_LENGTH);
        require(Member.isValidId(id), "a node's ID is wrong");
        return id;
    }

    private String word(int width) throws ProtocolException {
        String word = text(width);
        for (int i = 0; i < word.length(); i++) {
            require(word.charAt(i) > ' ' && word.charAt(i) != ',', "an address or a name has a space or a comma");
        }
        return word;
    }

    private String text(int width) throws ProtocolException {
        int start = skip(width);
        int length = 0;
        while (length < width && bytes[start + length] != 0) {
            length++;
        }
        return new String(bytes, start, length, ISO_8859_1);
    }

    private Slice slice(int length) throws ProtocolException {
        return new Slice().wrap(bytes, skip(length), length);
    }

    /** Returns where the bytes start. */
    private int skip(int length) throws ProtocolException {
        require(length >= 0 && length <= in.remaining(), "a packet is shorter than its contents");
        in.position(in.position() + length);
        return in.position() - length;
    }

    private static void require(boolean holds, String complaint) throws ProtocolException {
        if (!holds) {
            throw new ProtocolException(complaint);
        }
    }
}
