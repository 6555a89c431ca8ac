/** A hash's two forms, both with field deadlines. */
@NullMarked
package dev.cinnabar.structures.hash;

import org.jspecify.annotations.NullMarked;
