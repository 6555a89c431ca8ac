package dev.cinnabar.commands.hashes;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;

/** When a hash outgrows its packed form. */
public final class HashLimits {
    private HashLimits() {}

    /** Whether a packed hash may take this field and value, and then have so many fields. */
    public static boolean fitsPacked(Config config, long fields, Payload packed, Slice field, Slice value) {
        return fields <= config.get(Settings.HASH_MAX_LISTPACK_ENTRIES)
                && Math.max(field.length(), value.length()) <= config.get(Settings.HASH_MAX_LISTPACK_VALUE)
                && (long) packed.length() + field.length() + value.length() <= PackedRun.MOST_BYTES;
    }
}
