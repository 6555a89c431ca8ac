package dev.cinnabar.engine;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import java.net.SocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** What a {@link LocalClient}'s connection has in place of a socket: its output goes to a queue, for one thread to take. */
final class Pipe extends AbstractChannel {
    private static final ChannelMetadata METADATA = new ChannelMetadata(false);
    private static final byte[] END = {};

    private final ChannelConfig config = new DefaultChannelConfig(this);
    private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
    private volatile boolean open = true;

    Pipe() {
        super(null);
    }

    boolean isEmpty() {
        return pieces.isEmpty();
    }

    /** Waits for the next piece of output. Returns null at the end. */
    byte @Nullable [] take() throws InterruptedException {
        byte[] piece = pieces.take();
        if (piece.length > 0) {
            return piece;
        }
        end();
        return null;
    }

    /** Lets the reader go once it has had what is queued. Any thread may call it. */
    void end() {
        pieces.add(END);
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer output) {
        while (output.current() instanceof ByteBuf piece) {
            if (piece.isReadable()) {
                pieces.add(ByteBufUtil.getBytes(piece));
            }
            output.remove();
        }
    }

    @Override
    protected void doClose() {
        open = false;
        end();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isActive() {
        return open;
    }

    @Override
    public ChannelConfig config() {
        return config;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }

    @Override
    protected boolean isCompatible(io.netty.channel.EventLoop loop) {
        return true;
    }

    @Override
    protected void doBeginRead() {}

    @Override
    protected void doDisconnect() {
        doClose();
    }

    @Override
    protected void doBind(SocketAddress address) {
        throw new UnsupportedOperationException("a pipe has no address");
    }

    @Override
    protected @Nullable SocketAddress localAddress0() {
        return null;
    }

    @Override
    protected @Nullable SocketAddress remoteAddress0() {
        return null;
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new AbstractUnsafe() {
            @Override
            public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
                throw new UnsupportedOperationException("a pipe has no address");
            }
        };
    }
}
