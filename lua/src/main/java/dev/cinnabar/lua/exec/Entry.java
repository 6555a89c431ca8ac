package dev.cinnabar.lua.exec;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A place where a function can be entered as compiled code: its start, or the head of a loop. */
final class Entry {
    static final int START = -1;

    private final int position;
    private final int threshold;
    private final Executor compiler;
    private int visits;
    private volatile boolean attempted;
    private volatile @Nullable CompiledCode code;

    Entry(int position, int threshold, Executor compiler) {
        this.position = position;
        this.threshold = threshold;
        this.compiler = compiler;
    }

    /** Counts a visit. Returns null until the place is hot and compiled, and forever if the function is too big. */
    @Nullable
    CompiledCode visit(Prototype prototype) {
        if (code == null && visits++ == threshold) {
            visits = 0;
            offer(prototype);
        }
        return code;
    }

    private void offer(Prototype prototype) {
        if (!attempted) {
            compiler.execute(() -> compile(prototype));
        }
    }

    private void compile(Prototype prototype) {
        if (!attempted) {
            attempted = true;
            code = ClassGenerator.compile(prototype, position);
        }
    }
}
