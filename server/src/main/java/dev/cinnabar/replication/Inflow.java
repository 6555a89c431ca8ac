package dev.cinnabar.replication;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A primary's stream on its way from the backlog into the data, for the life of one link. The applier reads it and reports
 * its progress on the home thread, and needs no turn with the {@link Host} for that.
 */
final class Inflow {
    private final Spool.Cursor cursor;
    private final AtomicLong applied;
    private volatile int database;

    Inflow(Spool.Cursor cursor, int database) {
        this.cursor = cursor;
        this.database = database;
        applied = new AtomicLong(cursor.position());
    }

    /** See {@link Spool.Cursor#read}. */
    int read(byte[] target, int offset, int most) throws IOException {
        return cursor.read(target, offset, most);
    }

    long unreadBytes() {
        return cursor.spool().end() - cursor.position();
    }

    long applied() {
        return applied.get();
    }

    int database() {
        return database;
    }

    /** Called after each whole command or transaction, under its locks. */
    void advanceTo(long offset, int selectedDatabase) {
        if (database != selectedDatabase) {
            database = selectedDatabase;
        }
        applied.setRelease(offset);
    }

    void close() {
        cursor.close();
    }
}
