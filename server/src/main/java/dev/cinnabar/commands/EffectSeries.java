package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** Logs any number of elements for one key, as commands of a size that every reader of the log accepts. */
public final class EffectSeries {
    private static final int ELEMENTS_PER_COMMAND = 1024;

    private final Effects effects;
    private final String command;
    private final Slice key;
    private @Nullable Effect open;
    private int elements;

    public EffectSeries(Effects effects, String command, Slice key) {
        this.effects = effects;
        this.command = command;
        this.key = key;
    }

    /** The effect to add one more element to. */
    public Effect next() {
        if (elements == ELEMENTS_PER_COMMAND) {
            finish();
        }
        if (open == null) {
            open = effects.instead(command).add(key);
        }
        elements++;
        return open;
    }

    public void finish() {
        if (open != null) {
            open.log();
        }
        open = null;
        elements = 0;
    }
}
