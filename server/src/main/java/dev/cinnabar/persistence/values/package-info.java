/** Turns the value of each type into RDB and back. */
@NullMarked
package dev.cinnabar.persistence.values;

import org.jspecify.annotations.NullMarked;
