package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.DEBUG;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.net.Wire;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection that is made again whenever it ends. Each request names what to do with its reply. A request that the
 * connection took with it is simply never answered: its sender asks again when its own period has passed.
 */
final class Link implements Wire.Listener {
    static final Consumer<Reply> IGNORE = _ -> {};

    /** For each group that uses the link. Past it, requests are refused. */
    private static final int MOST_PENDING = 100;

    interface Owner {
        void opened();

        void lost();

        /** A reply that no request waits for. */
        default void pushed(Reply reply) {}
    }

    private final Sentinel sentinel;
    private final Address address;
    private final Owner owner;
    private final Queue<Consumer<Reply>> pending = new ArrayDeque<>();
    private ReplyParser parser = new ReplyParser();
    private @Nullable Wire wire;
    private boolean up;
    private long dialedAt;
    int users = 1;

    Link(Sentinel sentinel, Address address, Owner owner) {
        this.sentinel = sentinel;
        this.address = address;
        this.owner = owner;
    }

    /** Connects, if there is no connection and the last attempt is this long ago. */
    void poll(long pauseMillis) {
        if (!up) {
            renew();
        }
        if (wire == null && sentinel.clock.since(dialedAt) >= pauseMillis) {
            dialedAt = sentinel.clock.now();
            wire = sentinel.environment
                    .dialer()
                    .dial(new Address(sentinel.names.ip(address.host()), address.port()), this);
        }
    }

    /** Gives up a connection that seems dead, unless it is young. */
    void renew() {
        if (sentinel.clock.since(dialedAt) > sentinel.period(Option.MIN_LINK_RECONNECT_PERIOD)) {
            drop();
        }
    }

    /** Runs the task once all requests so far have been answered. Returns false if it cannot ask. */
    boolean afterAnswers(String pingCommand, Runnable task) {
        return send(_ -> task.run(), pingCommand);
    }

    /** Ends the connection. The next {@link #poll} makes another. */
    void drop() {
        if (wire != null) {
            wire.close();
            wire = null;
            up = false;
            pending.clear();
            parser = new ReplyParser();
            owner.lost();
        }
    }

    boolean isUp() {
        return up;
    }

    /** Differs from one connection to the next. */
    long dialedAt() {
        return dialedAt;
    }

    int pending() {
        return pending.size();
    }

    String localHost() {
        return wire == null ? "" : wire.localHost();
    }

    boolean canSend(int requests) {
        return up && pending.size() + requests <= MOST_PENDING * users;
    }

    /** Returns false if the request cannot go out now. */
    boolean send(Consumer<Reply> whenAnswered, String... words) {
        if (wire == null || !canSend(1)) {
            return false;
        }
        pending.add(whenAnswered);
        wire.send(Requests.of(words));
        return true;
    }

    /** A refusal is not fatal, as the other side may need no password at the moment. */
    void logIn(String authCommand, String user, String password) {
        if (!password.isEmpty()) {
            send(
                    IGNORE,
                    user.isEmpty() ? new String[] {authCommand, password} : new String[] {authCommand, user, password});
        }
    }

    @Override
    public void connected() {
        sentinel.clock.read();
        up = true;
        owner.opened();
    }

    @Override
    public void received(ByteBuffer data) {
        sentinel.clock.read();
        try {
            while (up && data.hasRemaining()) {
                Reply reply = parser.next(data);
                if (reply != null) {
                    (pending.isEmpty() ? (Consumer<Reply>) owner::pushed : pending.remove()).accept(reply);
                }
            }
        } catch (ProtocolException e) {
            closed(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void closed(String reason) {
        sentinel.clock.read();
        sentinel.environment.log(DEBUG, "No connection to " + address + ": " + reason);
        drop();
    }
}
