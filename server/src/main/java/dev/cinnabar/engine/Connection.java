package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.RawLink;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.limits.ClientMemory;
import dev.cinnabar.config.OutputLimits;
import dev.cinnabar.config.Settings;
import dev.cinnabar.memory.Loans.Loan;
import dev.cinnabar.resp.ReplySink;
import dev.cinnabar.resp.RequestParser;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One client's socket and buffers, owned by one loop. Netty's callbacks only take note; the loop runs the requests.
 *
 * <p>Reading pauses only to let the loop catch up. It never waits for the client, because many send a whole pipeline
 * before they read. Requests that arrived before the peer hung up are still run, as they would have been had they been run
 * on arrival.
 */
final class Connection extends ChannelInboundHandlerAdapter implements RawLink, ReplySink.Borrowing {
    static final long NOT_HELD = -1;

    private static final int QUERY_LIMIT_BEFORE_AUTH = 1024 * 1024;

    /** A client can send faster than its requests run. Past this lead, the rest waits in its socket. */
    private static final int MOST_LEAD_BYTES = 1024 * 1024;

    private static final long READER_PATIENCE_MILLIS = 50;

    /** Less than this may count against the memory limits for up to a second after it has gone out. */
    private static final int NOTABLE_BYTES = 64 * 1024;

    private enum State {
        RUNNING,
        /** Its command owes a reply. */
        SUSPENDED,
        /** Too many of its replies are unsent. */
        BACKED_UP,
        FINISHED
    }

    final Client client;
    final QueryBuffer input;
    final RequestParser parser = new RequestParser();
    final Setbacks setbacks = new Setbacks();

    /** Whether it is in its loop's queue of connections to serve. */
    boolean queued;

    /** Whether it is in its loop's list of connections to flush. */
    boolean unflushed;

    /** The position of the log that its output waits for. */
    long heldUntil = NOT_HELD;

    /** On a replica's connection to its primary, the source of its input. */
    @Nullable
    Replayer replayer;

    private final EventLoop loop;
    private final Server server;
    private final Counters counters;
    private final Channel channel;
    private final Peer peer;
    private final Output output;
    private final ClientMemory.Account memory;
    private State state = State.RUNNING;
    private boolean inputEnded;

    /** What has arrived since the loop last ran all that it could. */
    private long leadBytes;

    /** The size of a long request that is whole and about to run. */
    private int longRequestBytes;

    private boolean hasPaused;
    private int awaitedWorks;

    private long bytesInTransitAtInspection;

    Connection(EventLoop loop, Channel channel, Peer peer) {
        this.loop = loop;
        this.channel = channel;
        this.peer = peer;
        server = loop.workspace().server();
        counters = loop.workspace().counters();
        input = new QueryBuffer(loop.queryArrays());
        output = new Output(channel);
        client = new Client(server.clients().nextId(), this, now(), true);
        memory = ClientMemory.of(server).open(client);
    }

    boolean isRunning() {
        return state == State.RUNNING;
    }

    boolean isHeld() {
        return heldUntil != NOT_HELD;
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    boolean isAuthenticated() {
        return client.isAuthenticated() || !server.needsPassword();
    }

    /** How much input its query buffer limit allows, beside what it has queued since MULTI. */
    int allowedInputBytes() {
        if (replayer != null) {
            return QueryBuffer.MOST_BYTES;
        }
        long limit = isAuthenticated()
                ? Math.min(server.config().get(Settings.CLIENT_QUERY_BUFFER_LIMIT), QueryBuffer.MOST_BYTES)
                : QUERY_LIMIT_BEFORE_AUTH;
        Transaction transaction = client.transaction();
        return (int) Math.max(0, limit - (transaction == null ? 0 : transaction.bytes()));
    }

    /** Called when it holds no complete request within the input that it is allowed. */
    void ranDry() {
        if (input.size() > 0 && input.size() > allowedInputBytes()) {
            drop(Counter.CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, "its query buffer limit");
        } else if (replayer != null && replayer.refill()) {
            loop.serveLater(this);
        } else if (inputEnded) {
            closeAfterReply();
        } else {
            readOn();
            memory.update();
        }
    }

    /** A long request counts against the memory limits, even if all of it had arrived before the first look. */
    void noteRequest(int bytes) {
        if (bytes >= NOTABLE_BYTES) {
            longRequestBytes = bytes;
            memory.update();
            longRequestBytes = 0;
        }
    }

    void dropForLackOfHeap() {
        drop(Counter.CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, "all the memory that there is for requests");
    }

    void flush() {
        if (client.inbox().hasOverflowed() && state != State.FINISHED) {
            drop(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, "its output buffer limit");
        }
        counters.increment(Counter.TOTAL_WRITES_PROCESSED);
        if (state == State.FINISHED && output.pendingBytes() == 0) {
            closeChannel(); // An empty write would be the first of its kind, and have the JIT compile all writing anew.
        } else if (state == State.FINISHED) {
            output.whenDrained(this::closeChannel);
        } else if (memory.reportedBytes() >= NOTABLE_BYTES) {
            output.whenDrained(memory::update);
        }
        output.flush();
        memory.update();
    }

    /** Enforces the limits that depend on time. */
    void inspect(long nowMillis, int idleLimitSeconds) {
        memory.update();
        long bytesInTransit = input.size() + output.pendingBytes();
        if (bytesInTransit != bytesInTransitAtInspection) { // A long request or reply is making its way.
            bytesInTransitAtInspection = bytesInTransit;
            client.noteActivity(nowMillis);
        }
        if (output.exceeds(outputLimit(), server.store().clock())) {
            drop(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, "its output buffer limit");
        } else if (idleLimitSeconds > 0
                && state != State.SUSPENDED
                && !client.isSubscriber()
                && !client.isMonitor()
                && !client.isReplica()
                && !queued
                && !isHeld()
                && (nowMillis - client.lastActiveMillis()) / 1000 > idleLimitSeconds) {
            server.log().log(DEBUG, "Closing idle client " + peer.remoteAddress());
            close();
        }
    }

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
    public void channelInactive(ChannelHandlerContext context) {
        loop.forget(this);
        endInput();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException || cause.getCause() instanceof SSLException) {
            server.log().log(DEBUG, "Lost client " + peer.remoteAddress() + ": " + Tls.explain(cause));
            closeChannel();
        } else if (cause instanceof OutOfMemoryError) {
            dropForLackOfHeap();
        } else {
            server.log().log(WARNING, "Closing client " + peer.remoteAddress(), cause);
            close();
        }
    }

    @Override
    public boolean accept(byte[] bytes, int length) {
        if (!channel.isOpen()) {
            return false;
        }
        try {
            output.write(bytes, length);
        } catch (OutOfMemoryError e) {
            drop(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, "all the memory that there is for replies");
            return false;
        }
        return noteWritten(length);
    }

    @Override
    public boolean accept(Loan loan) {
        output.write(loan);
        return channel.isOpen() && noteWritten(loan.size());
    }

    /** Returns false if that took it past its limit. */
    private boolean noteWritten(int length) {
        counters.add(Counter.TOTAL_NET_OUTPUT_BYTES, length);
        client.traffic().outputBytes += length;
        loop.flushLater(this);
        OutputLimits.Limit limit = outputLimit();
        if (output.exceeds(limit, server.store().clock())) {
            drop(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, "its output buffer limit");
            return false;
        }
        memory.update();
        if (state == State.RUNNING && output.isBackedUp(limit)) {
            state = State.BACKED_UP;
            readOn();
            loop.execute(this::awaitReader);
        }
        return true;
    }

    @Override
    public void send(byte[] bytes, int length) {
        output.write(bytes, length);
        loop.flushLater(this);
    }

    @Override
    public void whenSent(Runnable action) {
        output.whenDrained(action);
    }

    @Override
    public void allowDelay() {
        channel.config().setOption(ChannelOption.TCP_NODELAY, false);
    }

    @Override
    public void noticeInput() {
        loop.serveLater(this);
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

    @Override
    public void suspend() {
        if (state != State.FINISHED) {
            state = State.SUSPENDED;
            readOn();
        }
        if (inputEnded) {
            closeAfterReply();
        }
    }

    @Override
    public boolean isSuspended() {
        return state == State.SUSPENDED;
    }

    @Override
    public void resume(byte[] reply) {
        if (reply.length > 0 && !client.preferences().isMuted()) {
            server.post().sendReply(client, reply);
        }
        loop.execute(() -> {
            client.noteActivity(now());
            loop.collectInbox(this);
            if (reply.length > 0) {
                client.preferences().afterMutedReply();
            }
            continueFrom(State.SUSPENDED);
        });
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void holdRepliesUntil(CompletableFuture<?> work) {
        awaitedWorks++;
        heldUntil = Long.MAX_VALUE;
        work.whenComplete((_, _) -> loop.execute(() -> {
            if (--awaitedWorks == 0) {
                heldUntil = NOT_HELD;
                loop.flushLater(this);
                loop.serveLater(this);
            }
        }));
    }

    @Override
    public void noticeInbox() {
        if (loop.isCurrent()) {
            loop.flushLater(this);
        } else {
            loop.execute(() -> loop.flushLater(this));
        }
    }

    @Override
    public void closeAfterReply() {
        if (state != State.FINISHED) {
            state = State.FINISHED;
            readOn(); // It may not read its last replies until it has sent everything.
            client.leave();
            memory.update();
            loop.flushLater(this);
            loop.retire(this);
        }
    }

    @Override
    public void close() {
        if (loop.isCurrent()) {
            closeAfterReply();
            closeChannel();
        } else {
            client.leave();
            server.clients().remove(client);
            loop.execute(this::close);
        }
    }

    private void receive(ByteBuf data) {
        if (state == State.FINISHED) {
            return;
        }
        counters.increment(Counter.TOTAL_READS_PROCESSED);
        counters.add(Counter.TOTAL_NET_INPUT_BYTES, data.readableBytes());
        client.traffic().noteRead(data.readableBytes());
        // Requests that only wait for their turn do not count against the limit.
        if (data.readableBytes() > (isRunning() ? QueryBuffer.MOST_BYTES : allowedInputBytes()) - input.size()) {
            drop(Counter.CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, "its query buffer limit");
            return;
        }
        input.append(data, parser.neededBytes());
        loop.serveLater(this);
        leadBytes += data.readableBytes();
        memory.update();
        if (leadBytes > MOST_LEAD_BYTES && isRunning()) {
            channel.config().setAutoRead(false);
            hasPaused = true;
        } else if (hasPaused) {
            // On io_uring a pause may take effect after it has ended. Netty reads on only if asked since the last data.
            channel.read();
        }
    }

    private void readOn() {
        if (leadBytes > MOST_LEAD_BYTES) {
            channel.config().setAutoRead(true);
        }
        leadBytes = 0;
    }

    private void endInput() {
        inputEnded = true;
        if (state == State.SUSPENDED) {
            closeAfterReply();
        } else {
            loop.serveLater(this);
        }
    }

    /** A client that sends without reading must still have its writes run, so it is not waited for long. */
    private void awaitReader() {
        Future<?> impatience = channel.eventLoop().schedule(this::runAhead, READER_PATIENCE_MILLIS, MILLISECONDS);
        output.whenDrained(() -> {
            impatience.cancel(false);
            output.narrowBacklog();
            continueFrom(State.BACKED_UP);
        });
        loop.flushLater(this);
    }

    private void runAhead() {
        if (output.widenBacklog()) {
            continueFrom(State.BACKED_UP);
        }
    }

    private void continueFrom(State expected) {
        if (state == expected) {
            state = State.RUNNING;
            loop.serveLater(this);
        }
    }

    private void drop(Counter counter, String limit) {
        counters.increment(counter);
        close();
        server.log().log(
                WARNING,
                "Closing client id=%d addr=%s, which reached %s".formatted(client.id(), peer.remoteAddress(), limit));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing more can be done for a socket that fails to close.
    private void closeChannel() {
        channel.close();
    }

    private OutputLimits.Limit outputLimit() {
        return client.limitAmong(server.config().get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT));
    }

    private long now() {
        return loop.workspace().keys().now();
    }
}
