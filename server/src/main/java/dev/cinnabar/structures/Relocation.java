package dev.cinnabar.structures;

/**
 * A walk in short steps that shows a {@link Mover} the blocks which a value points to, and follows those that move. Between
 * steps the value may change at will, or give way to another of its kind: the walk then at worst misses some blocks.
 */
public interface Relocation {
    /** Returns true when the walk is over. */
    boolean step(Payload value);

    /** One step of a walk from cursor 0 back to 0. */
    interface CursorStep {
        long take(Payload value, long cursor);
    }

    static Relocation byCursor(CursorStep step) {
        return new Relocation() {
            private long cursor;

            @Override
            public boolean step(Payload value) {
                cursor = step.take(value, cursor);
                return cursor == 0;
            }
        };
    }
}
