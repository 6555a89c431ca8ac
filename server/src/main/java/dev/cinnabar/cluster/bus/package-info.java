/** One node's part in the cluster bus, as state machines with no I/O: membership, failure detection, slots and elections. */
@NullMarked
package dev.cinnabar.cluster.bus;

import org.jspecify.annotations.NullMarked;
