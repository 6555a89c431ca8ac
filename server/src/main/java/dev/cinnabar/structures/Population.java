package dev.cinnabar.structures;

import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A collection that a {@link Sampler} can draw from. It names each element by a handle, such as an address or a rank,
 * which is not negative and holds until the collection changes.
 */
public interface Population {
    long size();

    void forEach(LongConsumer visitor);

    /** Every element is equally likely. There must be one. */
    long random(RandomGenerator random);

    /** A population that can reach a random element without walking to it. */
    interface Direct extends Population {}
}
