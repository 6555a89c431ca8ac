package dev.cinnabar.lua.exec;

import org.jspecify.annotations.Nullable;

/** Holds a local variable that inner functions share. */
final class Cell {
    private @Nullable Object value;

    static Cell of(@Nullable Object value) {
        Cell cell = new Cell();
        cell.value = value;
        return cell;
    }

    @Nullable
    Object get() {
        return value;
    }

    void set(@Nullable Object value) {
        this.value = value;
    }
}
