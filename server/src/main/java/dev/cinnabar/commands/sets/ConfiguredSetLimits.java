package dev.cinnabar.commands.sets;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.structures.set.SetLimits;

/** The limits that the settings have at each moment. */
public record ConfiguredSetLimits(Config config) implements SetLimits {
    @Override
    public long mostIntegers() {
        return config.get(Settings.SET_MAX_INTSET_ENTRIES);
    }

    @Override
    public long mostPacked() {
        return config.get(Settings.SET_MAX_LISTPACK_ENTRIES);
    }

    @Override
    public long longestPackedMember() {
        return config.get(Settings.SET_MAX_LISTPACK_VALUE);
    }
}
