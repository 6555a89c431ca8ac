package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Restrictions.Occasion;
import dev.cinnabar.config.OutputLimits;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One connection's session. Its own loop changes it; others may read it, and see slightly old values. */
public final class Client {
    /** What a feature keeps for a client, such as its wait or its subscriptions. */
    public interface State {
        /** Takes the client out of the server's indexes. Runs with the roaming token. */
        void release(Workspace workspace);

        /** Adds its flags and counts to CLIENT LIST. Runs on any loop, perhaps with no lock. */
        default void describe(ClientLine line) {}

        /** An estimate of the Java heap that it takes, if the client can make that grow. Any thread may ask. */
        default long bytes() {
            return 0;
        }

        /** The same for a key, channel or prefix that a state holds, with its places in the server's indexes. */
        static long bytesFor(Slice name) {
            return 256L + name.length();
        }
    }

    private final long id;
    private final Link link;
    private final long connectedAtMillis;
    private final Map<Class<? extends State>, State> states = new ConcurrentHashMap<>(2);

    private final Preferences preferences = new Preferences();
    private final Traffic traffic = new Traffic();
    private final Inbox inbox = new Inbox();
    private User user = new User("(superuser)");
    private int database;
    private boolean resp3;
    private boolean authenticated;
    private boolean subscriber;
    private boolean monitor;
    private boolean replaying;
    private boolean replica;
    private long lastActiveMillis;
    private long filePosition;
    private long replicationOffset;
    private @Nullable Command lastCommand;
    private @Nullable Transaction transaction;
    private @Nullable CommandListener listener;
    private volatile boolean left;

    public Client(long id, Link link, long nowMillis, boolean authenticated) {
        this.id = id;
        this.link = link;
        this.authenticated = authenticated;
        connectedAtMillis = nowMillis;
        lastActiveMillis = nowMillis;
    }

    public long id() {
        return id;
    }

    public Link link() {
        return link;
    }

    public Preferences preferences() {
        return preferences;
    }

    public Traffic traffic() {
        return traffic;
    }

    public int database() {
        return database;
    }

    public void select(int index) {
        database = index;
    }

    public boolean isResp3() {
        return resp3;
    }

    public void setResp3(boolean resp3) {
        this.resp3 = resp3;
    }

    /** Whether it gave the password, or came when none was needed. */
    public boolean isAuthenticated() {
        return authenticated;
    }

    /** A client of the server's own making keeps the one that it starts with, who may do anything. */
    public User user() {
        return user;
    }

    public void actAs(User user, boolean authenticated) {
        this.user = user;
        this.authenticated = authenticated;
    }

    /** The error for a request that its user may not send, or null. See {@link Restrictions#refusal}. */
    public @Nullable String denial(Workspace workspace, Command command, Arguments args, Occasion occasion) {
        Restrictions restrictions = user.restrictions();
        return restrictions == null ? null : restrictions.refusal(workspace, this, command, args, occasion);
    }

    /** Makes it the default user's, as a new connection is. */
    public void logOut(Server server) {
        actAs(server.defaultUser(), !server.needsPassword());
    }

    /** Closes it. If its own command asks for that, the reply still goes out. */
    public void dismissedBy(Client caller) {
        if (caller.id == id) {
            link.closeAfterReply();
        } else {
            link.close();
        }
    }

    /** Whether its commands come from a log: the append-only file's, or a primary's. They find no deadline passed. */
    public boolean isReplaying() {
        return replaying;
    }

    public void setReplaying(boolean replaying) {
        this.replaying = replaying;
    }

    /** Whether it is sent the stream of writes. It is never paused, and is closed by the rules of replication alone. */
    public boolean isReplica() {
        return replica;
    }

    void markAsReplica() {
        replica = true;
    }

    /** Where its last write ends in the append-only file's feed. */
    public long filePosition() {
        return filePosition;
    }

    void noteFilePosition(long position) {
        filePosition = position;
    }

    /** Where its last write ends in the replicas' feed. */
    public long replicationOffset() {
        return replicationOffset;
    }

    void noteReplicationOffset(long offset) {
        replicationOffset = offset;
    }

    public long connectedAtMillis() {
        return connectedAtMillis;
    }

    public long lastActiveMillis() {
        return lastActiveMillis;
    }

    public void noteActivity(long nowMillis) {
        lastActiveMillis = nowMillis;
    }

    public @Nullable Command lastCommand() {
        return lastCommand;
    }

    @SuppressWarnings("ReferenceEquality")
    public void noteCommand(@Nullable Command command) {
        if (lastCommand != command) { // Skips the write barrier.
            lastCommand = command;
        }
    }

    public Inbox inbox() {
        return inbox;
    }

    /** Whether it listens to any channel or pattern. */
    public boolean isSubscriber() {
        return subscriber;
    }

    public void setSubscriber(boolean subscriber) {
        this.subscriber = subscriber;
    }

    public boolean isMonitor() {
        return monitor;
    }

    public void setMonitor(boolean monitor) {
        this.monitor = monitor;
    }

    /** In RESP2 a subscriber may only change its subscriptions, probe the connection, or start afresh. */
    public boolean isInSubscribedMode() {
        return subscriber && !resp3;
    }

    public OutputLimits.Limit limitAmong(OutputLimits limits) {
        return replica ? OutputLimits.Limit.NONE : subscriber ? limits.pubsub() : limits.normal();
    }

    /** Null except between MULTI and the end of its EXEC or DISCARD. */
    public @Nullable Transaction transaction() {
        return transaction;
    }

    public void setTransaction(@Nullable Transaction transaction) {
        this.transaction = transaction;
    }

    /** Called when one of its requests has been answered with an error without being run. */
    public void noteRefusal() {
        if (transaction != null) {
            transaction.spoil();
        }
        if (listener != null) {
            listener.refused();
        }
    }

    @Nullable
    CommandListener listener() {
        return listener;
    }

    public void setListener(@Nullable CommandListener listener) {
        this.listener = listener;
    }

    /** True from the moment the connection is known to be gone, though its states are released a little later. */
    public boolean hasLeft() {
        return left;
    }

    public void leave() {
        left = true;
    }

    public <S extends State> @Nullable S state(Class<S> type) {
        return type.cast(states.get(type));
    }

    public <S extends State> void attach(Class<S> type, S state) {
        states.put(type, state);
    }

    public void detach(Class<? extends State> type) {
        states.remove(type);
    }

    /** What its requests, replies, transaction and states take. Approximate on other threads. */
    public long memoryBytes() {
        Transaction open = transaction;
        long bytes = link.stuckQueryBytes() + link.outputBytes() + (open == null ? 0 : open.bytes());
        if (!states.isEmpty()) {
            for (State state : states.values()) {
                bytes += state.bytes();
            }
        }
        return bytes;
    }

    public ClientLine describe() {
        ClientLine line = new ClientLine();
        states.values().forEach(state -> state.describe(line));
        Transaction open = transaction;
        if (open != null) {
            line.flag('x');
            line.field("multi", open.size());
            line.field("multi-mem", open.wordBytes());
        }
        return line;
    }

    /** For RESET and for the end of the connection. Needs the roaming token. */
    public void releaseStates(Workspace workspace) {
        List<State> released = List.copyOf(states.values());
        states.clear();
        transaction = null;
        released.forEach(state -> state.release(workspace));
    }
}
