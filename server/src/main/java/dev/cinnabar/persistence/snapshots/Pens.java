package dev.cinnabar.persistence.snapshots;

import dev.cinnabar.bytes.Spares;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueWriter;
import dev.cinnabar.rdb.RecordWriter;

/** The writers with which one loop records, kept from one giant and one snapshot to the next. Thread-safe. */
final class Pens {
    private static final int MOST_SPARES = 16;

    private final Spares<ValueWriter> values;
    private final Spares<RecordWriter> records = new Spares<>(MOST_SPARES, () -> new RecordWriter(false));

    Pens(Workspace workspace) {
        values = new Spares<>(MOST_SPARES, () -> new ValueWriter(Tools.of(workspace)));
    }

    ValueWriter forValues() {
        return values.take();
    }

    RecordWriter forRecords(boolean compressing) {
        RecordWriter writer = records.take();
        writer.reset(compressing);
        return writer;
    }

    /** Only between two values. */
    void giveBack(ValueWriter valueWriter, RecordWriter recordWriter) {
        recordWriter.clear();
        values.giveBack(valueWriter);
        records.giveBack(recordWriter);
    }
}
