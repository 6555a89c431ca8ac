package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.RawLink;
import dev.cinnabar.commands.Server;
import dev.cinnabar.resp.RequestParser;
import dev.cinnabar.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import javax.net.ssl.SSLException;

/**
 * The socket of a {@link Connection}: its events, its ends, the bytes that wait in each direction, and the pace of reading.
 * They are one object, so that a request follows no reference from one to the other.
 *
 * <p>Reading pauses only to let the loop catch up. It never waits for the client, because many send a whole pipeline
 * before they read.
 */
abstract sealed class ClientSocket extends ChannelInboundHandlerAdapter implements RawLink permits Connection {
    /** A client can send faster than its requests run. Past this lead, the rest waits in its socket. */
    private static final int MOST_LEAD_BYTES = 1024 * 1024;

    final EventLoop loop;
    final Server server;
    final QueryBuffer input;
    final RequestParser parser = new RequestParser();
    final Output output;

    /** The size of a long request that is whole and about to run. */
    int longRequestBytes;

    private final Channel channel;
    private final Peer peer;

    /** What has arrived since the loop last ran all that it could. */
    private long leadBytes;

    private boolean hasPaused;
    private long bytesInTransitAtLastLook;

    ClientSocket(EventLoop loop, Channel channel, Peer peer) {
        this.loop = loop;
        this.channel = channel;
        this.peer = peer;
        server = loop.server();
        input = new QueryBuffer(loop.queryArrays());
        output = new Output(channel);
    }

    /** Whether nothing but the loop's other work holds its requests up. */
    abstract boolean isRunning();

    abstract void receive(ByteBuf data);

    /** The peer will send no more. */
    abstract void endInput();

    abstract void drop(Excess excess);

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf data = (ByteBuf) message;
        try {
            receive(data);
        } finally {
            data.release();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {}

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            endInput();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException || cause.getCause() instanceof SSLException) {
            server.log().log(DEBUG, "Lost client " + peer.remoteAddress() + ": " + Tls.explain(cause));
            closeChannel();
        } else if (cause instanceof OutOfMemoryError) {
            drop(Excess.REQUEST_HEAP);
        } else {
            server.log().log(WARNING, "Closing client " + peer.remoteAddress(), cause);
            close();
        }
    }

    @Override
    public void whenSent(Runnable action) {
        output.whenDrained(action);
    }

    @Override
    public void allowDelay() {
        if (isOpen()) {
            channel.config().setOption(ChannelOption.TCP_NODELAY, false);
        }
    }

    @Override
    public String remoteAddress() {
        return peer.remoteAddress();
    }

    @Override
    public String localAddress() {
        return peer.localAddress();
    }

    @Override
    public boolean isUnixSocket() {
        return peer.isUnixSocket();
    }

    @Override
    public boolean isTls() {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    @Override
    public boolean isLocal() {
        return peer.isLocal();
    }

    @Override
    public int loopIndex() {
        return loop.index();
    }

    @Override
    public long queryBytes() {
        return Math.max(0, input.size());
    }

    @Override
    public long stuckQueryBytes() {
        long bytes = queryBytes();
        long requestBytes = Math.max(parser.neededBytes(), longRequestBytes);
        return isRunning() ? Math.max(bytes - leadBytes, Math.min(bytes, requestBytes)) : bytes;
    }

    @Override
    public long parsedQueryBytes() {
        return parser.bytesBeforeOpenWord();
    }

    @Override
    public long outputBytes() {
        return output.pendingBytes();
    }

    @Override
    public long lentOutputBytes() {
        return output.lentBytes();
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    /** Whether a long request or reply has made its way since the last call. */
    boolean hasProgressed() {
        long before = bytesInTransitAtLastLook;
        bytesInTransitAtLastLook = input.size() + output.pendingBytes();
        return bytesInTransitAtLastLook != before;
    }

    void addInput(ByteBuf data) {
        if (input.isAboutToOutgrow(data) && parser.neededBytes() == 0) {
            parser.skim(input.array(), input.start(), input.end());
        }
        input.append(data, parser.neededBytes());
        leadBytes += data.readableBytes();
    }

    /** Follows each {@link #addInput}. */
    void paceReading() {
        if (leadBytes > MOST_LEAD_BYTES && isRunning()) {
            channel.config().setAutoRead(false);
            hasPaused = true;
        } else if (hasPaused) {
            // On io_uring a pause may take effect after it has ended. Netty reads on only if asked since the last data.
            channel.read();
        }
    }

    /** Called when the loop has run all that it can for now. */
    void readOn() {
        if (leadBytes > MOST_LEAD_BYTES) {
            channel.config().setAutoRead(true);
        }
        leadBytes = 0;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
    void closeChannel() {
        channel.close();
    }
}
