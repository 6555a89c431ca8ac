/** Sparse arrays of strings. */
@NullMarked
package dev.cinnabar.structures.array;

import org.jspecify.annotations.NullMarked;
