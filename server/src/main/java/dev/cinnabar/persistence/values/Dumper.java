package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.structures.Budget;

/** One loop's tool for putting a value in the form that RESTORE takes. */
public final class Dumper {
    /** A writer holds on to its buffers, so one that has served a larger value is dropped. */
    private static final int KEPT_BYTES = 1 << 16;

    /** Compressing a shorter payload would take most of the command's time, and save a packet or two. */
    private static final int UNCOMPRESSED_BYTES = 1 << 12;

    private final Config config;
    private final ValueWriter writer;
    private RdbWriter output = new RdbWriter(true);

    public Dumper(Workspace workspace) {
        config = workspace.config();
        writer = new ValueWriter(Tools.of(workspace));
    }

    /** The result holds until the next call. */
    public Slice dump(Entry entry) {
        output.reset(config.get(Settings.RDBCOMPRESSION) ? UNCOMPRESSED_BYTES : Long.MAX_VALUE);
        try {
            Encoding encoding = writer.begin(entry);
            output.writeByte(encoding.code());
            writer.write(entry, output, Budget.unlimited());
            return Dump.seal(output, encoding.writtenVersion());
        } finally {
            if (output.size() > KEPT_BYTES) {
                output = new RdbWriter(true);
            }
        }
    }
}
