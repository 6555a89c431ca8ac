/** Scalable Bloom filters. */
@NullMarked
package dev.cinnabar.structures.bloom;

import org.jspecify.annotations.NullMarked;
