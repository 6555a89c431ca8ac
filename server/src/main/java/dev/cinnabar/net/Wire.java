package dev.cinnabar.net;

import java.nio.ByteBuffer;
import java.util.List;

/** One end of an ordered stream of bytes. It belongs to one thread, on which its listener is called too. */
public interface Wire {
    /** Never called from inside a method of the wire or of its {@link Dialer}, nor after {@link #close}. */
    interface Listener {
        /** Only for the end that dialled. */
        default void connected() {}

        /** The bytes are cut anywhere, and are valid only during the call. */
        void received(ByteBuffer data);

        /** The connection could not be made, or has ended. This is the last call. */
        void closed(String reason);
    }

    static long bytesOf(List<byte[]> pieces) {
        long bytes = 0;
        for (byte[] piece : pieces) {
            bytes += piece.length;
        }
        return bytes;
    }

    /** The wire keeps the array. What is sent before the connection is made waits for it. */
    void send(byte[] bytes);

    /** The same for several, which may then share a write. */
    default void sendAll(List<byte[]> pieces) {
        pieces.forEach(this::send);
    }

    /** A wire queues without bound, so its user must stop sending, or close it, when this grows too large. */
    long unsentBytes();

    /** Turned off, it leaves what arrives to the socket and so slows the peer. A little may still be delivered. */
    void setReading(boolean on);

    /** This end's IP address, once connected. */
    String localHost();

    /** The other end's IP address, once connected. */
    String remoteHost();

    /** Drops whatever is unsent. */
    void close();
}
