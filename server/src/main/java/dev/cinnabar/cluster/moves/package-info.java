/** Atomic moves of whole slots between two primaries, in Redis's protocol. */
@NullMarked
package cluster.moves;

import org.jspecify.annotations.NullMarked;
