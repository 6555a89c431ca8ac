package dev.cinnabar.config;

import static dev.cinnabar.config.Types.integer;

/** Redis lays its arrays out by these. Here they only shape what ARINFO says. */
public final class ArraySettings {
    public final Setting<Integer> sliceSize;
    public final Setting<Integer> mostSparse;
    private final Setting<Integer> leastDense;

    ArraySettings(Catalog catalog) {
        sliceSize = catalog.working(
                "array-slice-size",
                Types.powerOfTwo("array-slice-size", 256, 65536),
                4096,
                "How many indexes of a new array ARINFO counts as one slice. Storage does not depend on it.");
        mostSparse = catalog.working(
                "array-sparse-kmax", integer(0, 256), 10, "The most elements in a slice that ARINFO calls sparse.");
        leastDense = catalog.working(
                "array-sparse-kmin",
                integer(0, 256),
                5,
                "Must stay below `array-sparse-kmax`. It has no effect, as no slice is ever converted.");
    }

    /** Refuses a change that has just put the two thresholds out of order among these values. */
    void checkOrder(Setting<?> changed, Object[] values) {
        int most = (int) values[mostSparse.index()];
        if (most == 0 || (int) values[leastDense.index()] < most) {
            return;
        }
        if (changed.equals(mostSparse)) {
            throw new ConfigException("array-sparse-kmax must be greater than array-sparse-kmin when non-zero");
        } else if (changed.equals(leastDense)) {
            throw new ConfigException("array-sparse-kmin must be less than array-sparse-kmax");
        }
    }
}
