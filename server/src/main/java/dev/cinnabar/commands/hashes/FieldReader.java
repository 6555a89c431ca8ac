package dev.cinnabar.commands.hashes;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import org.jspecify.annotations.Nullable;

/** Reads single fields, as HGET does, for the commands of other groups. */
public final class FieldReader {
    private final OpenHash open;

    public FieldReader(Workspace workspace) {
        open = new OpenHash(workspace);
    }

    /** The value holds until the next call. */
    public @Nullable Slice value(Slice key, Entry hash, Slice field) {
        open.open(key, hash);
        long found = open.findOnly(field);
        return found == NULL ? null : open.hash().value(found);
    }
}
