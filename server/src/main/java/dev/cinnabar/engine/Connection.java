package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Transaction;
import dev.cinnabar.commands.limits.ClientMemory;
import dev.cinnabar.config.OutputLimits;
import dev.cinnabar.config.Settings;
import dev.cinnabar.memory.Loans.Loan;
import dev.cinnabar.resp.ReplySink;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Whether one client's requests may run, what holds them up, and the limits on them. It is owned by one loop. The socket's
 * events only take note; the loop runs the requests.
 *
 * <p>Requests that arrived before the peer hung up are still run, as they would have been had they been run on arrival.
 */
final class Connection extends ClientSocket implements ReplySink.Borrowing {
    static final long NOT_HELD = -1;

    private static final int QUERY_LIMIT_BEFORE_AUTH = 1024 * 1024;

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

    private final Counters counters;
    private final ClientMemory.Account memory;
    private State state = State.RUNNING;
    private boolean inputEnded;

    private int awaitedWorks;

    Connection(EventLoop loop, Channel channel, Peer peer) {
        super(loop, channel, peer);
        counters = loop.workspace().counters();
        client = new Client(server.clients().nextId(), this, now(), true);
        memory = ClientMemory.of(server).open(client);
    }

    @Override
    boolean isRunning() {
        return state == State.RUNNING;
    }

    boolean isHeld() {
        return heldUntil != NOT_HELD;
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
            drop(Excess.QUERY_LIMIT);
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

    void flush() {
        if (client.inbox().hasOverflowed() && state != State.FINISHED) {
            drop(Excess.OUTPUT_LIMIT);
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
        if (hasProgressed()) {
            client.noteActivity(nowMillis);
        }
        if (output.exceeds(outputLimit(), server.store().clock())) {
            drop(Excess.OUTPUT_LIMIT);
        } else if (idleLimitSeconds > 0
                && state != State.SUSPENDED
                && !client.isSubscriber()
                && !client.isMonitor()
                && !client.isReplica()
                && !queued
                && !isHeld()
                && (nowMillis - client.lastActiveMillis()) / 1000 > idleLimitSeconds) {
            server.log().log(DEBUG, "Closing idle client " + remoteAddress());
            close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        loop.forget(this);
        endInput();
    }

    @Override
    public boolean accept(byte[] bytes, int length) {
        if (!isOpen()) {
            return false;
        }
        try {
            output.write(bytes, length);
        } catch (OutOfMemoryError e) {
            drop(Excess.REPLY_MEMORY);
            return false;
        }
        return noteWritten(length);
    }

    @Override
    public boolean accept(Loan loan) {
        output.write(loan);
        return isOpen() && noteWritten(loan.size());
    }

    /** Returns false if that took it past its limit. */
    private boolean noteWritten(int length) {
        counters.add(Counter.TOTAL_NET_OUTPUT_BYTES, length);
        client.traffic().outputBytes += length;
        loop.flushLater(this);
        OutputLimits.Limit limit = outputLimit();
        if (output.exceeds(limit, server.store().clock())) {
            drop(Excess.OUTPUT_LIMIT);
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
    public void noticeInput() {
        loop.serveLater(this);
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

    @Override
    void receive(ByteBuf data) {
        if (state == State.FINISHED) {
            return;
        }
        counters.increment(Counter.TOTAL_READS_PROCESSED);
        counters.add(Counter.TOTAL_NET_INPUT_BYTES, data.readableBytes());
        client.traffic().noteRead(data.readableBytes());
        // Requests that only wait for their turn do not count against the limit.
        if (data.readableBytes() > (isRunning() ? QueryBuffer.MOST_BYTES : allowedInputBytes()) - input.size()) {
            drop(Excess.QUERY_LIMIT);
            return;
        }
        addInput(data);
        loop.serveLater(this);
        memory.update();
        paceReading();
    }

    @Override
    void endInput() {
        inputEnded = true;
        if (state == State.SUSPENDED) {
            closeAfterReply();
        } else {
            loop.serveLater(this);
        }
    }

    /** A client that sends without reading must still have its writes run, so it is not waited for long. */
    private void awaitReader() {
        Future<?> impatience = loop.executeAfter(READER_PATIENCE_MILLIS, this::runAhead);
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

    @Override
    void drop(Excess excess) {
        counters.increment(excess.counter);
        close();
        server.log().log(WARNING, excess.warningAbout(client));
    }

    private OutputLimits.Limit outputLimit() {
        return client.limitAmong(server.config().get(Settings.CLIENT_OUTPUT_BUFFER_LIMIT));
    }

    private long now() {
        return loop.workspace().keys().now();
    }
}
