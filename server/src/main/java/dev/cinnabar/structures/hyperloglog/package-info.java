/** HyperLogLog counters, byte for byte as Redis keeps them in strings. */
@NullMarked
package dev.cinnabar.structures.hyperloglog;

import org.jspecify.annotations.NullMarked;
