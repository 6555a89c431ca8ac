package dev.cinnabar.engine;

import dev.cinnabar.net.Wire;
import dev.cinnabar.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A connection with another server, owned by one thread. */
final class SocketWire extends ChannelInboundHandlerAdapter implements Wire {
    private static final int MOST_JOINED_BYTES = 64 * 1024;

    /** The channel copies what it is given. The rest waits as it came, since wires and packets share many pieces. */
    private static final int MOST_WRITING_BYTES = 4 * MOST_JOINED_BYTES;

    private final SocketOwner loop;
    private final Listener listener;
    private final Queue<byte[]> waiting = new ArrayDeque<>();
    private @Nullable Channel channel;

    /** Null until it is connected. */
    private @Nullable Peer peer;

    private boolean open = true;
    private long waitingBytes;
    private long writingBytes;
    private boolean isWriting;

    SocketWire(SocketOwner loop, Listener listener) {
        this.loop = loop;
        this.listener = listener;
    }

    @SuppressWarnings("NullAway") // The acceptor may use the wire, but no event comes before it has returned.
    private SocketWire(SocketOwner loop, Channel accepted, Function<Wire, Listener> acceptor) {
        this.loop = loop;
        channel = accepted;
        peer = Peer.of(accepted, "");
        listener = acceptor.apply(this);
    }

    /** Takes over a connection that has just been accepted. The acceptor runs on the owner, and gives its listener. */
    static void adopt(SocketOwner owner, Channel accepted, Function<Wire, Listener> acceptor) {
        Arrivals.handOver(accepted, owner.io, registered -> {
            if (registered.isSuccess()) {
                accepted.pipeline().addLast(new SocketWire(owner, accepted, acceptor));
                accepted.config().setAutoRead(true);
            }
        });
    }

    boolean isOpen() {
        return open;
    }

    void connect(Channel fresh, InetSocketAddress remote, @Nullable InetSocketAddress local) {
        channel = fresh;
        fresh.pipeline().addLast(this);
        whenDone(loop.register(fresh), () -> whenDone(fresh.connect(remote, local), this::start));
    }

    /** A connection with this wire's addresses, whose closing closes it. The wire goes on doing the reading. */
    Connection newConnection(EventLoop owner) {
        return new Connection(owner, Objects.requireNonNull(channel), Objects.requireNonNull(peer));
    }

    void fail(Throwable cause) {
        end(Tls.explain(cause));
    }

    @Override
    public void send(byte[] bytes) {
        sendAll(List.of(bytes));
    }

    @Override
    public void sendAll(List<byte[]> pieces) {
        if (open) {
            waiting.addAll(pieces);
            waitingBytes += Wire.bytesOf(pieces);
            write();
        }
    }

    @Override
    public long unsentBytes() {
        return waitingBytes + writingBytes;
    }

    @Override
    public void setReading(boolean on) {
        if (channel != null) {
            channel.config().setAutoRead(on);
        }
    }

    @Override
    public String localHost() {
        return channel == null ? "" : hostOf(channel.localAddress());
    }

    @Override
    public String remoteHost() {
        return channel == null ? "" : hostOf(channel.remoteAddress());
    }

    private static String hostOf(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress ip ? NetUtil.toAddressString(ip.getAddress()) : "";
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
    public void close() {
        open = false;
        waiting.clear();
        if (channel != null && channel.isRegistered()) {
            channel.close();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf data = (ByteBuf) message;
        try {
            for (ByteBuffer piece : data.nioBuffers()) {
                if (open) {
                    listener.received(piece);
                }
            }
        } finally {
            data.release();
        }
        if (context.channel().config().isAutoRead()) {
            context.read(); // On io_uring a pause may take effect after it has ended.
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        end("Connection closed by the peer");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof RuntimeException && !(cause.getCause() instanceof SSLException)) {
            loop.server().log().log(System.Logger.Level.WARNING, "Closing a connection with another server", cause);
        }
        fail(cause);
    }

    private void start() {
        peer = Peer.of(Objects.requireNonNull(channel), "");
        write();
        listener.connected();
    }

    /** A write can end inside the flush, and then calls this again. */
    private void write() {
        if (peer == null || channel == null || isWriting) {
            return;
        }
        isWriting = true;
        try {
            while (hasMoreToWrite()) {
                do {
                    writeNext(channel);
                } while (hasMoreToWrite());
                channel.flush();
            }
        } catch (OutOfMemoryError e) {
            fail(e);
        } finally {
            isWriting = false;
        }
    }

    private boolean hasMoreToWrite() {
        return !waiting.isEmpty() && writingBytes < MOST_WRITING_BYTES;
    }

    private void writeNext(Channel to) {
        int room = (int) Math.max(waiting.element().length, Math.min(waitingBytes, MOST_JOINED_BYTES));
        ByteBuf joined = to.alloc().ioBuffer(room);
        while (!waiting.isEmpty() && joined.readableBytes() + waiting.element().length <= room) {
            joined.writeBytes(waiting.remove());
        }
        int length = joined.readableBytes();
        waitingBytes -= length;
        writingBytes += length;
        whenDone(to.write(joined), () -> {
            writingBytes -= length;
            write();
        });
    }

    /** A write can fail inside {@link #send}, so the listener hears of the end in a task of its own. */
    private void end(String reason) {
        loop.execute(() -> {
            if (open) {
                close();
                listener.closed(reason);
            }
        });
    }

    private void whenDone(Future<?> step, Runnable next) {
        step.addListener(done -> {
            if (!done.isSuccess()) {
                fail(done.cause());
            } else if (open) {
                next.run();
            }
        });
    }
}
