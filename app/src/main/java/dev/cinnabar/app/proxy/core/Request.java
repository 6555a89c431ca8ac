package dev.cinnabar.app.proxy.core;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way, with room for its reply. It is a client's, or a part of one that was split, or the proxy's own. It
 * belongs to one loop, which uses it again once it has finished, so nobody may keep it beyond that.
 */
public final class Request {
    public static final int NO_SHARD = -1;

    /** Which link it takes. One that is blocking takes a dedicated link, and has no time limit. */
    public enum Path {
        SHARED,
        DEDICATED,
        BLOCKING
    }

    private final Lane lane;
    private final Buffer bytes;
    private final Buffer reply;

    private @Nullable Parts parts;
    private @Nullable Client client;
    private @Nullable Request whole;
    private @Nullable Router router;
    private @Nullable Link requiredLink;
    private @Nullable Link link;
    private @Nullable Consumer<Request> finisher;
    private @Nullable String failure;
    private Path path = Path.SHARED;
    private int replies = 1;
    private boolean readOnly;
    private boolean sent;
    private int detours;
    private int heldBytes;

    // What its whole notes on a part.
    int shard = NO_SHARD;

    @Nullable
    Backend backend;

    int partIndex;
    int keyCount;

    // What its client and its link note on it.
    boolean finished;
    boolean endsBatch;
    int chargedBytes;
    int repliesDue;
    long sentAtNanos;

    Request(Lane lane) {
        this.lane = lane;
        bytes = new Buffer(lane.arrays());
        reply = new Buffer(lane.arrays());
    }

    public Lane lane() {
        return lane;
    }

    /** Null for the proxy's own. */
    public @Nullable Client client() {
        return client;
    }

    /** What goes to the server. */
    public Buffer bytes() {
        return bytes;
    }

    /** What the server answered, or the protocol's error for a {@link #failure}. In the end, what the client gets. */
    public Buffer reply() {
        return reply;
    }

    public int shard() {
        return shard;
    }

    /** Where it was last sent, or is meant for. */
    public Backend backend() {
        return requireNonNull(backend);
    }

    /** The link that it last took. */
    public Link link() {
        return requireNonNull(link);
    }

    /** Why there is no answer, or null if there is one. */
    public @Nullable String failure() {
        return failure;
    }

    /** Whether the server may have seen it. */
    public boolean wasSent() {
        return sent;
    }

    /** Whether a replica could answer it. */
    public boolean isReadOnly() {
        return readOnly;
    }

    public Path path() {
        return path;
    }

    /** How many replies its bytes cause. They end up one after another in {@link #reply}. */
    public int replies() {
        return replies;
    }

    /** Copies, which are found by parsing it again. */
    public List<Slice> keys() {
        return requireNonNull(client).session().keysOf(this);
    }

    public boolean runsScript() {
        return requireNonNull(client).session().runsScript(this);
    }

    /** Whether its client has dispatched nothing after it, or after the request that it is a part of. */
    public boolean isClientsLast() {
        return whole == null ? requireNonNull(client).isLast(this) : whole.isClientsLast();
    }

    /** For a router: counts a further try, and returns how many there have been. */
    public int detour() {
        return ++detours;
    }

    public Request readOnly(boolean value) {
        readOnly = value;
        return this;
    }

    public Request by(Path value) {
        path = value;
        return this;
    }

    /** It fails unsent unless it can go by this link, whose state it depends on. */
    public Request onlyBy(Link required) {
        requiredLink = required;
        return by(Path.DEDICATED);
    }

    public Request expecting(int replyCount) {
        replies = replyCount;
        return this;
    }

    /** Runs when it has finished, also by failing, and may rewrite or empty the reply. A split request's merges its parts. */
    public Request then(Consumer<Request> action) {
        finisher = action;
        return this;
    }

    /** Hands it to the router. */
    public void dispatch(int toShard) {
        shard = toShard;
        Backend owner = lane.router().backendOf(toShard);
        if (owner == null) {
            fail("no server is available for this key");
        } else {
            dispatch(owner);
        }
    }

    public void dispatch(Backend to) {
        backend = to;
        router = lane.router();
        router.dispatch(this, to);
    }

    /** For a router: dispatches it afresh, under the present router. */
    public void reroute() {
        forgetOutcome();
        requireNonNull(client).session().reroute(this);
    }

    /** For a router: sends it, for the first time or again. */
    public void sendTo(Backend to) {
        sendTo(to, null);
    }

    /** The preface is a request that goes just before it on the same link, and whose reply is dropped */
    public void sendTo(Backend to, byte @Nullable [] preface) {
        backend = to;
        forgetOutcome();
        if (requiredLink != null
                && !(requiredLink.isOpen() && requiredLink.backend().equals(to))) {
            fail("the connection that it depends on is gone");
        } else if (path != Path.SHARED && !requireNonNull(client).isOpen()) {
            fail("its client has left");
        } else {
            link = requiredLink != null ? requiredLink : client == null ? lane.link(to, 0, 0) : client.link(to, path);
            if (preface != null) {
                link.call(preface, _ -> {});
            }
            link.add(this);
        }
    }

    /** What it is split into, which is nothing at first. They last until its finisher has run. */
    public Parts parts() {
        if (parts == null) {
            parts = new Parts(this);
        }
        return parts;
    }

    /** For a part: how many keys it was given. */
    public int keyCount() {
        return keyCount;
    }

    /** Ends it with the protocol's error. */
    public void fail(String cause) {
        noteFailure(cause);
        finish();
    }

    /** Ends it with the reply that it has. */
    public void finish() {
        if (path == Path.BLOCKING && requireNonNull(client).session().takesBack(this)) {
            return;
        }
        if (failure != null && client != null) {
            lane.pool().counts().add(Pool.Count.FORWARD_ERROR, 1);
        }
        if (finisher != null) {
            runFinisher(finisher);
        }
        finished = true;
        bytes.clear();
        if (parts != null) {
            parts.recycle();
        }
        hold(reply.size());
        if (whole != null) {
            whole.parts().oneFinished();
        } else if (client != null) {
            client.answered(this);
        } else {
            recycle();
        }
    }

    Request of(Client owner) {
        client = owner;
        return this;
    }

    Request partOf(Request split) {
        whole = split;
        client = split.client;
        return readOnly(split.readOnly).by(split.path);
    }

    void markSent(long nowNanos) {
        sent = true;
        sentAtNanos = nowNanos;
        repliesDue = replies;
    }

    void returnUnanswered(String cause) {
        noteFailure(cause);
        returned();
    }

    /** Its link is done with it. A fault from here on costs only its client. */
    void returned() {
        Client owner = client;
        try {
            if (router == null || !router.takesBack(this)) {
                finish();
            }
        } catch (RuntimeException | OutOfMemoryError fault) {
            if (owner == null) {
                throw fault;
            }
            owner.abandon(fault);
        }
    }

    /** Once it has finished. */
    void recycle() {
        hold(0);
        forgetOutcome();
        client = null;
        whole = null;
        router = null;
        backend = null;
        requiredLink = null;
        link = null;
        finisher = null;
        path = Path.SHARED;
        shard = NO_SHARD;
        replies = 1;
        detours = 0;
        keyCount = 0;
        readOnly = false;
        finished = false;
        endsBatch = false;
        chargedBytes = 0;
        lane.takeBack(this);
    }

    /** It must finish even if its merged reply is too large for the heap, or its parts would keep their read buffers for good. */
    private void runFinisher(Consumer<Request> action) {
        try {
            action.accept(this);
        } catch (RuntimeException | OutOfMemoryError fault) {
            if (client == null) {
                throw fault;
            }
            client.abandon(fault);
        }
    }

    private void hold(int replyBytes) {
        if (client != null) {
            client.countReplyBytes(replyBytes - heldBytes);
            heldBytes = replyBytes;
        }
    }

    private void noteFailure(String cause) {
        failure = cause;
        lane.pool().protocol().writeFailure(reply.clear(), cause);
    }

    private void forgetOutcome() {
        reply.clear();
        failure = null;
        sent = false;
    }
}
