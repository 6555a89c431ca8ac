package dev.cinnabar.commands.hashes;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;

/** When a hash outgrows its packed form. */
public final class HashLimits {
    private HashLimits() {}

    /** Whether a hash of these fields and values is sure to be packed. */
    public static boolean fitsPacked(Config config, ItemList pairs) {
        return pairs.size() / 2 <= config.get(Settings.HASH_MAX_LISTPACK_ENTRIES)
                && pairs.lengthBound() <= config.get(Settings.HASH_MAX_LISTPACK_VALUE)
                && PackedRun.fit(pairs);
    }

    /** Whether a packed hash may take a field and a value of these lengths, and then have so many fields. */
    public static boolean fitsPacked(Config config, long fields, Payload packed, int fieldBytes, int valueBytes) {
        return fields <= config.get(Settings.HASH_MAX_LISTPACK_ENTRIES)
                && Math.max(fieldBytes, valueBytes) <= config.get(Settings.HASH_MAX_LISTPACK_VALUE)
                && (long) packed.length() + fieldBytes + valueBytes <= PackedRun.MOST_BYTES;
    }
}
