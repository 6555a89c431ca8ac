/** A set's three forms, and the operations between sets. */
@NullMarked
package dev.cinnabar.structures.set;

import org.jspecify.annotations.NullMarked;
