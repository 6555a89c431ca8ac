package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;
import org.jspecify.annotations.Nullable;

/** One loop's tool for putting a value in the form that RESTORE takes. */
public final class Dumper {
    /** A writer holds on to its buffers, so one that has served a larger value is dropped. */
    private static final int KEPT_BYTES = 1 << 16;

    private final Config config;
    private final Keyspace keys;
    private final ValueWriter writer;
    private @Nullable RdbWriter kept;

    public Dumper(Workspace workspace) {
        config = workspace.config();
        keys = workspace.keys();
        writer = new ValueWriter(Tools.of(workspace));
    }

    /** The result holds until the next call. */
    public Slice dump(Entry entry) {
        boolean compressing = config.get(Settings.RDBCOMPRESSION);
        RdbWriter output = compressing && kept != null ? kept : new RdbWriter(compressing);
        kept = null;
        output.reset();
        Encoding encoding = writer.begin(entry);
        output.writeByte(encoding.code());
        writer.write(entry, output, Budget.unlimited());
        kept = compressing && output.size() <= KEPT_BYTES && keys.values().bytes(entry, 1) <= KEPT_BYTES
                ? output
                : null;
        return Dump.seal(output, encoding.writtenVersion());
    }
}
