package dev.cinnabar.structures.stream;

/** When a block is full. Zero means no limit. */
public interface BlockLimits {
    long maxEntries();

    long maxBytes();
}
