package dev.cinnabar.app.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** A Unix socket. The JDK's own streams for one have no timeout, so these wait on selectors. */
final class UnixWire implements Wire {
    /** The JDK copies all that it is offered before each try. */
    private static final int MOST_BYTES_A_WRITE = 1 << 17;

    private final SocketChannel channel;
    private final Selector readable;
    private final Selector writable;
    private int timeoutMillis;

    UnixWire(String path) throws IOException {
        channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
        channel.configureBlocking(false);
        readable = channel.register(Selector.open(), SelectionKey.OP_READ).selector();
        writable = channel.register(Selector.open(), SelectionKey.OP_WRITE).selector();
    }

    @Override
    public InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int from, int most) throws IOException {
                ByteBuffer room = ByteBuffer.wrap(bytes, from, most);
                int count;
                while ((count = channel.read(room)) == 0 && most > 0) {
                    await(readable, timeoutMillis);
                }
                return count;
            }
        };
    }

    @Override
    public OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int count) throws IOException {
                for (int done = 0; done < count; ) {
                    int taken = channel.write(
                            ByteBuffer.wrap(bytes, from + done, Math.min(count - done, MOST_BYTES_A_WRITE)));
                    if (taken == 0) {
                        await(writable, 0);
                    }
                    done += taken;
                }
            }
        };
    }

    @Override
    public void setTimeout(int millis) {
        timeoutMillis = millis;
    }

    @Override
    public String ip() {
        return InetAddress.getLoopbackAddress().getHostAddress();
    }

    @Override
    public void close() throws IOException {
        try (readable;
                writable) {
            channel.close();
        }
    }

    private void await(Selector selector, int millis) throws IOException {
        try {
            if (selector.select(_ -> {}, millis) == 0 && millis > 0 && channel.isOpen()) {
                throw new SocketTimeoutException("Read timed out");
            }
        } catch (ClosedSelectorException e) {
            throw new ClosedChannelException();
        }
    }
}
