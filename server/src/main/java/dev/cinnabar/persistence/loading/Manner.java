package dev.cinnabar.persistence.loading;

/**
 * How a snapshot joins the data that is there.
 *
 * @param keepingLibraries whether its function libraries come on top of the present ones, or in their place
 * @param replacing whether a key or library of the same name gives way, or fails the load
 */
public record Manner(DeadKeys deadKeys, boolean keepingLibraries, boolean replacing) {
    /** For an empty keyspace. */
    public static Manner afresh(DeadKeys deadKeys) {
        return new Manner(deadKeys, false, false);
    }
}
