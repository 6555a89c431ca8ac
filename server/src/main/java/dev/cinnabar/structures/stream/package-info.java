/** Streams off the heap: entries in packed blocks, consumer groups, and the memory of idempotent producers. */
@NullMarked
package dev.cinnabar.structures.stream;

import org.jspecify.annotations.NullMarked;
