/** Atomic moves of whole slots between two primaries, in Redis's protocol. */
@NullMarked
package dev.cinnabar.cluster.moves;

import org.jspecify.annotations.NullMarked;
