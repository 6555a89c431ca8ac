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
    private final Config config;
    private final ValueWriter writer;

    public Dumper(Workspace workspace) {
        config = workspace.config();
        writer = new ValueWriter(Tools.of(workspace));
    }

    public Slice dump(Entry entry) {
        RdbWriter output = new RdbWriter(config.get(Settings.RDBCOMPRESSION));
        Encoding encoding = writer.begin(entry);
        output.writeByte(encoding.code());
        writer.write(entry, output, Budget.unlimited());
        return Dump.seal(output, encoding.writtenVersion());
    }
}
