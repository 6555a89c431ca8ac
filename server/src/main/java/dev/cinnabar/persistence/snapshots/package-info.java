/** Writes all data, as of one instant, to a file while commands go on. */
@NullMarked
package dev.cinnabar.persistence.snapshots;

import org.jspecify.annotations.NullMarked;
