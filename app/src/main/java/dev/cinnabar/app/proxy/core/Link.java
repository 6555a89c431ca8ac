package dev.cinnabar.app.proxy.core;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cinnabar.resp.ProtocolException;
import dev.cinnabar.tls.Tls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pipelined connection to a server, owned by one loop. Requests wait until the greeting has been answered, so none runs
 * without its password or in the wrong database. A link that fails is never used again, and sends nothing twice.
 */
public final class Link extends ChannelInboundHandlerAdapter implements Budget.Holder {
    /** Hears what a server sends unasked. */
    public interface Listener {
        /** Offered every reply first. Returns false if it is the answer to the oldest request. */
        boolean takes(Input input, int from, int to);

        /** The link has failed. */
        void lost();
    }

    private static final long DEFAULT_OPENING_MILLIS = 10_000;
    private static final long MOST_QUEUED_BYTES = 1L << 30;
    private static final int BYTES_FOR_EACH_REQUEST = 512;
    private static final int LONGEST_REPLY = 1 << 30;

    private enum State {
        CONNECTING,
        GREETING,
        READY,
        CLOSED
    }

    private final Lane lane;
    private final Loop loop;
    private final Backend backend;
    private final Tally<Backend.Count> counts;
    private final PoolOptions.Servers options;
    private final int dialect;
    private final boolean dedicated;
    private final Protocol.Framer framer;
    private final Input input;
    private final RequestQueue greetings;
    private final RequestQueue waiting;
    private final RequestQueue sent;

    private State state = State.CONNECTING;
    private @Nullable Channel channel;
    private @Nullable Sender sender;
    private @Nullable Listener listener;
    private @Nullable Future<?> timer;
    private boolean unflushed;
    private boolean retired;

    Link(Lane lane, Backend backend, int dialect, boolean dedicated) {
        this.lane = lane;
        this.backend = backend;
        this.dialect = dialect;
        this.dedicated = dedicated;
        loop = lane.loop();
        counts = backend.counts();
        options = lane.pool().options().servers();
        framer = lane.pool().protocol().newFramer();
        input = new Input(loop.arrays(), loop.readBuffers());
        greetings = new RequestQueue(counts, Backend.Count.IN_QUEUE, Backend.Count.IN_QUEUE_BYTES);
        waiting = new RequestQueue(counts, Backend.Count.IN_QUEUE, Backend.Count.IN_QUEUE_BYTES);
        sent = new RequestQueue(counts, Backend.Count.OUT_QUEUE, Backend.Count.OUT_QUEUE_BYTES);
    }

    public Backend backend() {
        return backend;
    }

    /** The variant of the protocol that its clients speak, from 0 up. */
    public int dialect() {
        return dialect;
    }

    /** Whether it is one client's alone. */
    public boolean isDedicated() {
        return dedicated;
    }

    /** Whether it takes requests, if perhaps only to hold them until it has connected. */
    public boolean isOpen() {
        return state != State.CLOSED && !retired;
    }

    /** Whether it is for messages, and so carries no keys. */
    public boolean isListening() {
        return listener != null;
    }

    /** Whether a request for a shard waits to be sent. */
    public boolean holdsKeys() {
        return waiting.stream().anyMatch(request -> request.shard() != Request.NO_SHARD);
    }

    public void listen(Listener heard) {
        listener = heard;
    }

    /** Adds to the greeting. The judge sees the answer, if there is one, and may {@link #fail} or {@link #close} the link. */
    public void greet(byte[] command, Consumer<Request> judge) {
        greetings.add(lane.ownRequest(command, answered -> {
            if (answered.failure() == null) {
                judge.accept(answered);
            }
        }));
    }

    /** Sends a request of the proxy's own. */
    public void call(byte[] command, Consumer<Request> then) {
        add(lane.ownRequest(command, then));
    }

    /** Closes it as the server's fault. */
    public void fail(String reason) {
        fail(Backend.Count.SERVER_ERR, reason);
    }

    /** Closes it at once, and fails what it carries. */
    public void close() {
        close("the proxy closed its connection to " + backend);
    }

    /** Closes it once it carries nothing. */
    public void retire() {
        retired = true;
        closeIfDone();
    }

    @Override
    public long heldBytes() {
        return queuedBytes() + input.size();
    }

    @Override
    public void evict(String reason) {
        if (state != State.CLOSED) {
            lane.pool().log(WARNING, "closing a connection to " + backend + ": " + reason);
            close("the proxy's buffers are full, so it closed its connection to " + backend);
        }
    }

    void open() {
        loop.holders().add(this);
        long millis = options.timeoutMillis() > 0 ? options.timeoutMillis() : DEFAULT_OPENING_MILLIS;
        timer = loop.after(millis, () -> fail(Backend.Count.SERVER_TIMEDOUT, "timed out connecting"));
        loop.dialer().dial(backend.address(), options.tls(), this);
    }

    /** After a fault of the proxy's own, which may have left half a request written. */
    void abandon(Throwable fault) {
        lane.pool().logIfUnexpected(fault);
        close("the proxy could not send to " + backend);
    }

    PoolOptions.Servers options() {
        return options;
    }

    /** Returns false if it has been given up meanwhile. */
    boolean adopt(Channel dialled) {
        if (state != State.CLOSED) {
            channel = dialled;
        }
        return state != State.CLOSED;
    }

    void connected() {
        if (state == State.CONNECTING) {
            state = State.GREETING;
            sender = new Sender(requireNonNull(channel), loop);
            counts.add(Backend.Count.SERVER_CONNECTIONS, 1);
            send(greetings);
            becomeReadyIfGreeted();
        }
    }

    void add(Request request) {
        if (state == State.CLOSED) {
            request.fail("the connection to " + backend + " is closed");
        } else if (queuedBytes() > MOST_QUEUED_BYTES) {
            request.fail("too many requests are waiting for " + backend);
        } else {
            waiting.add(request);
            flushLater();
        }
    }

    void flush() {
        unflushed = false;
        if (state == State.READY && !waiting.isEmpty()) {
            counts.add(Backend.Count.REQUESTS, waiting.size());
            counts.add(Backend.Count.REQUEST_BYTES, waiting.bytes());
            send(waiting);
            if (timer == null && options.timeoutMillis() > 0) {
                checkDeadline();
            }
        }
        reportLevels();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf data = (ByteBuf) message;
        try {
            if (state != State.CLOSED) {
                receive(data);
            }
        } catch (ProtocolException e) {
            fail(String.valueOf(e.getMessage()));
        } finally {
            data.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(Backend.Count.SERVER_EOF, "it closed the connection");
        input.clear(); // No sooner, as a reply that is being read may close its link.
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        lane.pool().logIfUnexpected(cause);
        fail(Tls.explain(cause));
    }

    private long queuedBytes() {
        return waiting.bytes() + sent.bytes() + (long) BYTES_FOR_EACH_REQUEST * (waiting.size() + sent.size());
    }

    private void flushLater() {
        if (!unflushed) {
            unflushed = true;
            loop.flushLater(this);
        }
    }

    private void send(RequestQueue requests) {
        Sender to = requireNonNull(sender);
        long now = System.nanoTime();
        while (!requests.isEmpty()) {
            Request request = requests.remove();
            request.markSent(now);
            sent.add(request);
            framer.write(request.bytes(), to);
        }
        framer.endWrites(to);
        to.flush();
    }

    private void receive(ByteBuf data) throws ProtocolException {
        boolean ready = state == State.READY;
        if (data.readableBytes() > LONGEST_REPLY - input.size()) {
            throw new ProtocolException("a reply is longer than 1 GB");
        }
        input.append(data);
        loop.countBuffered(data.readableBytes());
        int due = sent.size();
        do {
            input.consumeUpTo(takeReplies(input.array(), input.start(), input.end()));
        } while (state != State.CLOSED && input.reveal(framer.neededBytes()));
        input.trim();
        if (ready) {
            counts.add(Backend.Count.RESPONSES, due - sent.size());
            counts.add(Backend.Count.RESPONSE_BYTES, data.readableBytes());
            if (backend.failuresInARow.get() != 0) {
                backend.failuresInARow.set(0);
            }
        }
        reportLevels();
        becomeReadyIfGreeted();
        closeIfDone();
    }

    /** Returns where the first incomplete one starts. */
    private int takeReplies(byte[] bytes, int from, int to) throws ProtocolException {
        int at = from;
        for (int end; at < to && state != State.CLOSED && (end = framer.frame(bytes, at, to)) >= 0; at = end) {
            if (listener != null && state == State.READY && listener.takes(input, at, end)) {
                continue;
            }
            Request request = sent.peek();
            if (request == null) {
                throw new ProtocolException("a reply came that nothing asked for");
            }
            framer.copyReply(input, at, end, request.reply());
            if (--request.repliesDue == 0) {
                sent.remove().returned();
            }
        }
        return at;
    }

    private void becomeReadyIfGreeted() {
        if (state == State.GREETING && sent.isEmpty()) {
            state = State.READY;
            cancelTimer();
            flushLater();
        }
    }

    /** One timer serves all requests, as only the oldest can be the first to be late. */
    private void checkDeadline() {
        timer = null;
        Request oldest = sent.peek();
        if (oldest != null) {
            long waited = NANOSECONDS.toMillis(System.nanoTime() - oldest.sentAtNanos);
            long left = options.timeoutMillis() - (mayBlock() ? 0 : waited);
            if (left > 0) {
                timer = loop.after(left, this::checkDeadline);
            } else {
                fail(Backend.Count.SERVER_TIMEDOUT, "timed out");
            }
        }
    }

    private boolean mayBlock() {
        return dedicated && requireNonNull(sent.peek()).path() == Request.Path.BLOCKING;
    }

    private boolean isIdle() {
        return waiting.isEmpty() && sent.isEmpty();
    }

    private void closeIfDone() {
        if (retired && isIdle()) {
            close();
        }
    }

    private void fail(Backend.Count kind, String reason) {
        if (state == State.CLOSED) {
            return;
        }
        counts.add(kind, 1);
        if (state != State.READY || !isIdle()) { // A server may well close a connection that is idle.
            if (backend.failuresInARow.incrementAndGet() == 1) {
                lane.pool().log(WARNING, "server " + backend + " failed: " + reason);
            }
            lane.router().failed(backend);
        }
        close("server " + backend + " failed: " + reason);
    }

    /** Closes it at once. The cause is the failure of what it carries. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close(String cause) {
        if (state == State.CLOSED) {
            return;
        }
        counts.add(Backend.Count.SERVER_CONNECTIONS, state == State.CONNECTING ? 0 : -1);
        state = State.CLOSED;
        cancelTimer();
        lane.forget(this);
        loop.holders().remove(this);
        if (channel != null) {
            channel.close();
        }
        greetings.failAll(cause);
        sent.failAll(cause + "; the request may or may not have run");
        waiting.failAll(cause);
        reportLevels();
        if (listener != null) {
            listener.lost();
        }
    }

    private void cancelTimer() {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }

    private void reportLevels() {
        waiting.report();
        int growth = sent.report();
        loop.countRequestsUnderWay(dedicated ? 0 : growth);
    }
}
