package dev.cinnabar.persistence.snapshots;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Recorder;
import dev.cinnabar.keyspace.Store.Census;
import dev.cinnabar.keyspace.Usage;
import dev.cinnabar.persistence.values.ValueWriter;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.RecordWriter;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.Budget;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the entries that one loop meets, and puts them in the spool in runs of whole records. A value that takes more
 * than one piece is a giant, and goes out in a stream of its own.
 */
final class RunRecorder implements Recorder {
    /** So that the last record of a run seldom needs a second block. */
    private static final int RUN_BYTES = Spool.BLOCK_BYTES * 15 / 16;

    /** About a tenth of a millisecond's work. */
    static final int UNITS_PER_PIECE = 1024;

    private final Pens pens;
    private final boolean compressing;
    private final Usage usage;
    private final Spool spool;
    private final Scribe scribe;
    private final Map<Integer, Census> sizes;
    private final BitSet sizesStated = new BitSet();
    private final RecordWriter records;
    private final Scratch name = new Scratch();
    private final Budget piece = new Budget();
    private ValueWriter values;
    private int keysInRun;

    RunRecorder(Workspace workspace, Pens pens, Spool spool, Scribe scribe, Map<Integer, Census> sizes) {
        this.pens = pens;
        this.spool = spool;
        this.scribe = scribe;
        this.sizes = sizes;
        usage = workspace.keys().usage();
        compressing = workspace.config().get(Settings.RDBCOMPRESSION);
        records = pens.forRecords(compressing);
        values = pens.forValues();
    }

    @Override
    public @Nullable Remainder record(int database, Entry entry, Budget budget) {
        budget.spend(1);
        if (spool.isAborted()) {
            return null;
        }
        try {
            if (records.select(database) && !sizesStated.get(database)) {
                sizesStated.set(database);
                stateSizes(database, records);
            }
            int start = records.output().size();
            writeHead(entry);
            boolean whole = values.write(entry, records.output(), piece.refill(UNITS_PER_PIECE));
            budget.spend(UNITS_PER_PIECE - piece.left());
            if (!whole) {
                return setAside(database, start);
            }
            keysInRun++;
            if (records.output().size() >= RUN_BYTES) {
                flush();
            }
        } catch (OutOfMemoryError | CommandException noRoom) {
            spool.abort(noRoom);
        }
        return null;
    }

    /** Ends the present run. */
    void flush() {
        scribe.needVersion(records.version());
        if (keysInRun > 0) {
            spool.put(records.output().contents(), null, keysInRun);
            records.clear();
            keysInRun = 0;
        }
    }

    /** Nothing is recorded afterwards. */
    void end() {
        flush();
        giveBack(values, records);
    }

    /** An abort may have left them in the middle of a value. */
    private void giveBack(ValueWriter valueWriter, RecordWriter recordWriter) {
        if (!spool.isAborted()) {
            pens.giveBack(valueWriter, recordWriter);
        }
    }

    /** They help only before the database's first key, which may come from any loop or be a giant. */
    private void stateSizes(int database, RecordWriter target) {
        Census census = requireNonNull(sizes.get(database));
        target.sizes(census.keys(), census.keysWithDeadline());
    }

    private void writeHead(Entry entry) {
        long deadline = entry.deadline();
        records.facts(
                deadline == Entry.NO_DEADLINE ? SavedKey.NONE : deadline,
                usage.savedIdleSeconds(entry),
                usage.savedFrequency(entry));
        records.key(values.begin(entry), entry.key(name));
    }

    /** Moves the unfinished record out of the run. It takes the value's writer along, which knows where it stopped. */
    private Remainder setAside(int database, int start) {
        RecordWriter own = pens.forRecords(compressing);
        own.select(database);
        stateSizes(database, own);
        Slice run = records.output().contents();
        own.output().writeRaw(new Slice().wrap(run.array(), start, run.length() - start));
        records.output().truncate(start);
        Giant giant = new Giant(values, own);
        values = pens.forValues();
        return giant;
    }

    private final class Giant implements Remainder {
        private final ValueWriter writer;
        private final RecordWriter record;
        private final Aside aside = scribe.newAside();
        private final Budget ownPiece = new Budget();

        Giant(ValueWriter writer, RecordWriter record) {
            this.writer = writer;
            this.record = record;
        }

        @Override
        public boolean writeSome(Entry entry) {
            try {
                RdbWriter output = record.output();
                boolean whole = spool.isAborted() || writer.write(entry, output, ownPiece.refill(UNITS_PER_PIECE));
                if (whole || output.size() >= RUN_BYTES) {
                    spool.put(output.contents(), aside, whole ? 1 : 0);
                    output.clear();
                }
                if (whole) {
                    giveBack(writer, record);
                }
                return whole;
            } catch (OutOfMemoryError | CommandException noRoom) {
                spool.abort(noRoom);
                return true;
            }
        }
    }
}
