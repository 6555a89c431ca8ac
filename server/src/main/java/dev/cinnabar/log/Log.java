package dev.cinnabar.log;

import dev.cinnabar.bytes.Spares;

/** A server's feeds of effects. While none is open, writes record nothing. */
public final class Log {
    final Spares<byte[]> pieceArrays = Piece.newArrays();

    private final Feed file = new Feed(this);
    private final Feed replicas = new Feed(this);
    private final Feed departures = new Feed(this);
    private final Durability durability = new Durability();
    private volatile boolean on;
    private volatile boolean torn;

    /** For the append-only file. Its positions only ever grow. */
    public Feed file() {
        return file;
    }

    /** For the backlog and the replicas. Its positions are replication offsets. */
    public Feed replicas() {
        return replicas;
    }

    /** For the node that slots are moving to. It gets every effect, whatever a script says about replication. */
    public Feed departures() {
        return departures;
    }

    /** How much of {@link #file} a crash could not lose. */
    public Durability durability() {
        return durability;
    }

    /** Whether any feed takes effects. */
    public boolean isOn() {
        return on;
    }

    public void drain() {
        file.drain();
        replicas.drain();
        departures.drain();
    }

    /**
     * Part of a write was lost for want of heap, so the server must stop. Nothing reaches a sink any more: draining fails, and
     * with it the replies that wait for it. This needs no memory itself.
     */
    public void tear() {
        torn = true;
    }

    boolean isTorn() {
        return torn;
    }

    synchronized void feedSwitched() {
        on = file.takesEffects() || replicas.takesEffects() || departures.takesEffects();
    }
}
