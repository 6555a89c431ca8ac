package dev.cinnabar.cluster.moves;

import dev.cinnabar.cluster.Cluster;
import dev.cinnabar.cluster.bus.Member;
import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.resp.CommandException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's move of slots, of which it has one at a time, and those that are over. The roaming token guards it. */
public final class Moves {
    private static final long TICK_MILLIS = 100;

    /** A move that a replica's primary takes part in. */
    record Inherited(SlotSet slots, boolean isImport, String targetId) {
        static final Inherited NONE = new Inherited(SlotSet.NONE, false, "");
    }

    final Server server;
    final Cluster cluster;
    /** Turned off by tests, to hold a move just short of its end. */
    volatile boolean handsOver = true;

    private final Deque<Move> archived = new ArrayDeque<>();
    private final List<Runnable> afterHandover = new ArrayList<>();
    private volatile @Nullable Move active;

    private Inherited inherited = Inherited.NONE;

    private Moves(Server server) {
        this.server = server;
        cluster = Cluster.of(server);
    }

    public static Moves of(Server server) {
        return server.feature(Moves.class, Moves::new);
    }

    /** Any thread may ask. Slots are always emptied at once, so nothing is ever counted as being trimmed key by key. */
    public void addInfo(Map<String, Object> fields) {
        fields.put("cluster_slot_migration_active_tasks", active == null ? 0 : 1);
        Stream.of("running", "current_job_keys", "current_job_trimmed")
                .forEach(name -> fields.put("cluster_slot_migration_active_trim_" + name, 0));
        Stream.of("started", "completed", "cancelled")
                .forEach(name -> fields.put("cluster_slot_migration_stats_active_trim_" + name, 0));
    }

    /** Whether a {@link #review} would do nothing. */
    public boolean isIdle() {
        return active == null && inherited.slots.isEmpty();
    }

    public boolean isMoving(int slot) {
        Move move = active;
        return move != null && move.slots.contains(slot);
    }

    /** Runs the task once no other node may claim slots of this one at any moment. */
    public void afterHandover(Runnable task) {
        Move move = active;
        if (move != null && move.state == Move.State.STREAM_EOF) {
            afterHandover.add(task);
        } else {
            task.run();
        }
    }

    /** After any change of roles or owners. Unless it is idle, under every stripe. */
    public void review(Workspace workspace, Standing standing) {
        Move move = active;
        if (move != null) {
            move.review(workspace, standing);
        }
        boolean ours = !inherited.slots.within(standing.shardSlots()).isEmpty();
        if (!inherited.slots.isEmpty() && !standing.isReplica()) {
            if (ours && !inherited.isImport) {
                holdWritesForWordFrom(inherited.targetId);
            }
            trimForeign(workspace, inherited.slots);
            inherit(workspace, Inherited.NONE);
        } else if (ours && (inherited.isImport || follows(inherited.targetId))) {
            inherit(workspace, Inherited.NONE);
        }
    }

    private boolean follows(String primaryId) {
        return cluster.ask(node -> node.topology().myself().primaryOrSelf().id().equals(primaryId));
    }

    /** The receiver may just have claimed the slots from this node's predecessor. It would keep them, without these writes. */
    private void holdWritesForWordFrom(String targetId) {
        cluster.turn(node -> {
            Member target = node.topology().find(targetId);
            if (target != null) {
                Object holder = new Object();
                server.pause().holdWrites(holder, true);
                node.consult(target, () -> cluster.resumeWrites(holder));
            }
        });
    }

    /** On a primary, empties those of the slots that belong to another node and are not being imported key by key. */
    public void trimForeign(Workspace workspace, SlotSet candidates) {
        trim(workspace, candidates, Objects::nonNull);
    }

    /** What an import leaves behind goes even if its slots have lost their owner, or it would pass for their data. */
    void dropUnfinished(Workspace workspace, SlotSet slots) {
        trim(workspace, slots, _ -> true);
    }

    private void trim(Workspace workspace, SlotSet candidates, Predicate<@Nullable Member> byOwner) {
        BitSet foreign = new BitSet();
        cluster.turn(node -> {
            Topology topology = node.topology();
            if (!topology.myself().isReplica()) {
                candidates.forEach(slot -> foreign.set(
                        slot,
                        byOwner.test(topology.owner(slot))
                                && !topology.isMe(topology.owner(slot))
                                && !topology.importingFrom().containsKey(slot)));
            }
        });
        SlotSet emptied = SlotSet.of(new Databases(workspace.keys()).emptySlots(foreign));
        if (!emptied.isEmpty()) {
            Effect effect =
                    workspace.effects().removal("TRIMSLOTS").add("RANGES").add(emptied.rangeCount());
            SlotRanges.words(emptied).forEach(effect::add);
            effect.log();
        }
    }

    /** The one other primary that owns all the slots. Throws the error for a client if they cannot move. */
    static Member sourceOf(SlotSet slots, Topology topology) {
        Member owner = ownerOf(slots, topology);
        if (topology.isMe(owner)) {
            throw new CommandException("ERR this node is already the owner of the slot range");
        }
        return owner;
    }

    static Member ownerOf(SlotSet slots, Topology topology) {
        if (topology.myself().isReplica()) {
            throw new CommandException("ERR slot migration not allowed on replica.");
        } else if (!topology.importingFrom().isEmpty()
                || !topology.migratingTo().isEmpty()) {
            throw new CommandException("ERR all slot states must be STABLE to start a slot migration task.");
        }
        slots.forEach(slot -> {
            if (topology.owner(slot) == null) {
                throw new CommandException("ERR slot has no owner: " + slot);
            }
        });
        Member owner = Objects.requireNonNull(topology.owner(slots.first(0)));
        if (!slots.minus(owner.slots()).isEmpty()) {
            throw new CommandException("ERR slots belong to different source nodes");
        }
        return owner;
    }

    @Nullable
    Move active() {
        return active;
    }

    boolean isActive(Move move) {
        return move.equals(active);
    }

    /** The newest first. */
    List<Move> all() {
        return Stream.concat(Stream.ofNullable(active), archived.stream()).toList();
    }

    void start(Move move) {
        archived.removeIf(earlier -> earlier.id.equals(move.id) && earlier.state == Move.State.FAILED);
        active = move;
        move.log("started");
        tickLater(move);
    }

    void archive(Move move, Move.State outcome) {
        move.state = outcome;
        move.endMillis = outcome == Move.State.FAILED ? -1 : move.now();
        active = null;
        afterHandover.forEach(task -> server.roam(_ -> task.run())); // By then the end of the move is in the log.
        afterHandover.clear();
        archived.addFirst(move);
        while (archived.size() > server.config().get(Settings.CLUSTER.movesRemembered)) {
            archived.removeLast();
        }
    }

    void inherit(Workspace workspace, Inherited move) {
        inherited = move;
        hide(workspace, move.isImport ? move.slots : SlotSet.NONE);
    }

    void hide(Workspace workspace, SlotSet slots) {
        new Databases(workspace.keys()).hideSlots(slots.bits());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void tickLater(Move move) {
        Workspace home = server.workspaces().getFirst();
        home.loop().roamAfter(TICK_MILLIS, () -> {
            if (isActive(move)) {
                move.tick(home);
                tickLater(move);
            }
        });
    }
}
