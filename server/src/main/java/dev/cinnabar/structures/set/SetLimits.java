package dev.cinnabar.structures.set;

/** How large a set may grow in each of its small forms. */
public interface SetLimits {
    long mostIntegers();

    long mostPacked();

    long longestPackedMember();
}
