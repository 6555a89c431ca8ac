package dev.cinnabar.rdb;

/** The check that decoders make for each element. It stands apart, as the JVM never inlines an exception's methods. */
public final class Soundness {
    private Soundness() {}

    public static void require(boolean sound, String problem) throws RdbException {
        if (!sound) {
            throw new RdbException(problem);
        }
    }
}
