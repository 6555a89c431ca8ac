package dev.cinnabar.log;

import dev.cinnabar.resp.ReplyWriter;

/** The effects of one command, transaction or script, which one loop gathers and then appends to a {@link Feed} whole. */
public final class Unit {
    final Tape tape;
    int firstDatabase;
    int lastDatabase;
    private int effects;
    private boolean hasCommand;

    public Unit(Log log) {
        tape = new Tape(log);
    }

    /** Starts the effect of a command. The caller encodes it on the tape. */
    public Tape addCommand(int database) {
        hasCommand = true;
        return addRemoval(database);
    }

    /** The same for something that expired or was evicted. Such removals alone need not be applied together. */
    public Tape addRemoval(int database) {
        if (effects++ == 0) {
            firstDatabase = database;
        } else if (database != lastDatabase) {
            writeSelect(tape.writer(), database);
        }
        lastDatabase = database;
        return tape;
    }

    public boolean isEmpty() {
        return effects == 0;
    }

    boolean needsTransaction() {
        return effects > 1 && hasCommand;
    }

    public void clear() {
        tape.clear();
        effects = 0;
        hasCommand = false;
    }

    static void writeSelect(ReplyWriter out, int database) {
        out.array(2);
        out.bulk("SELECT");
        out.bulk(database);
    }
}
