package dev.cinnabar.app.proxy.core;

import static java.lang.System.Logger.Level.WARNING;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One client's connection, owned by one loop. Its requests go out as they are parsed, and their replies leave in order. */
public final class Client extends ChannelInboundHandlerAdapter implements Budget.Holder {
    public static final int MOST_INPUT_BYTES = 1 << 30;

    private static final long MOST_PUSHED_BYTES = 32L << 20;
    private static final long MOST_HELD_BYTES = 1L << 30;
    private static final int LONG_ARRAY_BYTES = 64 * 1024;

    private final Lane lane;
    private final Loop loop;
    private final Channel channel;
    private final int number;
    private final Input input;
    private final Sender sender;
    private final Window window = new Window();
    private final Map<Backend, Link> dedicated = new HashMap<>();
    private final Throttle throttle;
    private final Session session;

    private int dialect;
    private int mostInputBytes = MOST_INPUT_BYTES;
    private boolean inputEnded;
    private boolean leaving;
    private boolean open = true;

    /** The lane's epoch when its pending requests were dispatched. */
    int epoch;

    // Whether it is in its loop's queues.
    boolean queued;
    boolean unflushed;
    boolean lingering;

    Client(Lane lane, Channel channel, int number) {
        this.lane = lane;
        this.channel = channel;
        this.number = number;
        loop = lane.loop();
        input = new Input(loop.arrays(), loop.readBuffers());
        sender = new Sender(channel, loop);
        throttle = new Throttle(channel, window, sender, () -> loop.serveLater(this));
        loop.holders().add(this);
        session = lane.pool().protocol().newSession(this);
    }

    public Lane lane() {
        return lane;
    }

    public Input input() {
        return input;
    }

    public boolean isOpen() {
        return open;
    }

    /** Whether all its requests have been answered. */
    public boolean isIdle() {
        return window.isEmpty();
    }

    /** Its next request, whose reply follows those of the earlier ones. The caller dispatches or finishes it. */
    public Request newRequest() {
        Request request = lane.newRequest().of(this);
        window.add(request);
        return request;
    }

    /** Answers its next request without asking a server. */
    public void reply(byte[] bytes) {
        Request request = newRequest();
        request.reply().add(bytes);
        request.finish();
    }

    /** Sends what nobody asked for, ahead of any replies that are due. A client that does not keep up is closed. */
    public void push(Buffer message) {
        if (sender.backlogBytes() > MOST_PUSHED_BYTES) {
            drop("it does not read its messages");
        } else if (open) {
            sender.add(message);
            loop.flushLater(this);
        }
    }

    /** Takes no further request until all that it has have been answered. */
    public void waitUntilIdle() {
        throttle.stallUntilIdle();
    }

    /** Its pending requests are where the present router would send them, so a change of router need not wait for them. */
    public void settle() {
        epoch = lane.epoch();
    }

    /** It is closed when more than this has arrived and not been taken. */
    public void limitInput(int bytes) {
        mostInputBytes = bytes;
    }

    public int dialect() {
        return dialect;
    }

    /** Picks the shared links that it uses. Only while it is idle. */
    public void setDialect(int value) {
        if (dialect != value) {
            dialect = value;
            closeLinks();
        }
    }

    /** The link to the server that it has to itself, which opens if there is none. */
    public Link dedicatedLink(Backend backend) {
        Link link = dedicated.get(backend);
        if (link == null || !link.isOpen()) {
            link = newLink(backend);
            dedicated.put(backend, link);
            session.dedicated(link);
        }
        return link;
    }

    /** A further link of its own, which the session must close. */
    public Link newLink(Backend backend) {
        lane.keepInspecting(this);
        return lane.open(backend, dialect, true);
    }

    /** Takes no further request, and closes when the replies have gone out. */
    public void leave() {
        leaving = true;
        loop.flushLater(this);
    }

    /** Closes at once. */
    public void drop(String reason) {
        if (open) {
            lane.pool().log(WARNING, "closing client " + channel.remoteAddress() + ": " + reason);
            close(Pool.Count.CLIENT_ERR);
        }
    }

    @Override
    public long heldBytes() {
        return input.size() + window.replyBytes() + sender.backlogBytes() + session.heldBytes();
    }

    @Override
    public void evict(String reason) {
        drop(reason);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf data = (ByteBuf) message;
        try {
            if (data.readableBytes() > mostInputBytes - input.size()) {
                drop("more than " + (mostInputBytes >> 20) + " MB of its requests is waiting");
            } else if (open && !leaving) {
                input.append(data);
                loop.countBuffered(data.readableBytes());
                loop.serveLater(this);
            }
        } finally {
            data.release();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            loop.serveLater(this);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        loop.afterServing(this, () -> {
            close(Pool.Count.CLIENT_EOF);
            input.clear(); // No sooner, as a request that is being served may close its client.
        });
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        lane.pool().logIfUnexpected(cause);
        if (cause instanceof IOException) {
            loop.afterServing(this, () -> close(Pool.Count.CLIENT_ERR));
        } else {
            close(Pool.Count.CLIENT_ERR);
        }
    }

    boolean isLast(Request request) {
        return window.isLast(request);
    }

    Session session() {
        return session;
    }

    Link link(Backend backend, Request.Path path) {
        return path == Request.Path.SHARED ? lane.link(backend, dialect, number) : dedicatedLink(backend);
    }

    /** Dispatches as many of its requests as may go now. */
    void serve() {
        if (!open || leaving) {
            return;
        }
        if (epoch != lane.epoch()) { // Under a new router, a request could overtake an earlier one for the same key.
            waitUntilIdle();
            epoch = isIdle() ? lane.epoch() : epoch;
        }
        throttle.stallIfBackedUp();
        if (!throttle.isStalled()) {
            dispatchInput();
        }
        throttle.paceReading(input.size());
        if (inputEnded && window.isBlocked()) {
            sender.flush(); // As in Redis, it gets what the socket takes of its earlier replies.
            close(Pool.Count.CLIENT_EOF); // Or it would take an element that nobody will get.
        } else if (inputEnded && !throttle.isStalled()) {
            leave();
        }
    }

    void countReplyBytes(int change) {
        window.countReplyBytes(change);
    }

    void answered(Request request) {
        if (!open) {
            request.reply().clear();
        }
        boolean batchEnded = false;
        boolean any = false;
        for (Request first; (first = window.pollFinished()) != null; any = true) {
            if (open) {
                sender.add(first.reply());
            }
            batchEnded |= first.endsBatch;
            first.recycle();
        }
        if (any) {
            progressed(batchEnded);
        } else if (window.replyBytes() > MOST_HELD_BYTES) {
            drop("more than 1 GB of its replies is waiting for an earlier one");
        }
    }

    void flush() {
        if (!open) {
            return;
        }
        if (leaving && isIdle()) {
            sender.whenDrained(() -> close(Pool.Count.CLIENT_EOF));
            return;
        }
        sender.flush();
        if (sender.backlogBytes() > MOST_HELD_BYTES) {
            drop("more than 1 GB of its replies is unread");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void close(Pool.Count reason) {
        if (open) {
            open = false;
            channel.close();
            loop.holders().remove(this);
            window.dropReplies();
            lane.pool().clientLeft(reason);
            session.closed();
            closeLinks();
            forgetIfDone();
        }
    }

    /** After a fault, which may have left one of its requests with nobody to finish it. */
    void abandon(Throwable fault) {
        lane.pool().logIfUnexpected(fault);
        lane.partsByShard.clear();
        close(Pool.Count.CLIENT_ERR);
        lane.forget(this);
    }

    private void dispatchInput() {
        do {
            input.consumeUpTo(dispatch(input.array(), input.start(), input.end()));
        } while (takesRequests() && input.reveal(session.neededBytes()));
        if (input.array().length > LONG_ARRAY_BYTES) {
            session.forgetInput();
        }
        input.trim();
        window.endBatch();
    }

    /** Returns where the first request starts that it has not taken. */
    private int dispatch(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && takesRequests()) {
            int end = session.serve(bytes, at, to);
            if (end == Session.WHEN_IDLE) {
                waitUntilIdle();
            }
            if (end < 0) {
                break;
            }
            throttle.took(end - at);
            at = end;
        }
        return at;
    }

    private boolean takesRequests() {
        return !throttle.isStalled() && open && !leaving;
    }

    /** Requests that came together are answered together, if their servers keep pace, as each send is dear. */
    private void progressed(boolean batchEnded) {
        if (!open) {
            forgetIfDone();
            return;
        }
        if (batchEnded || isIdle()) {
            loop.flushLater(this);
        } else {
            loop.flushSoon(this);
        }
        throttle.progressed();
    }

    private void closeLinks() {
        List<Link> links = List.copyOf(dedicated.values());
        dedicated.clear();
        links.forEach(window.isBlocked() ? Link::close : Link::retire);
    }

    private void forgetIfDone() {
        if (isIdle()) {
            lane.forget(this);
        }
    }
}
