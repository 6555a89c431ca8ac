/** The effects of all writes, in one order, as the byte streams of the append-only file and of replication. */
@NullMarked
package dev.cinnabar.log;

import org.jspecify.annotations.NullMarked;
