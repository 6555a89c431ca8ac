/** Sorted sets: packed while small, a hash table and a counted B+tree when large. */
@NullMarked
package dev.cinnabar.structures.sorted;

import org.jspecify.annotations.NullMarked;
