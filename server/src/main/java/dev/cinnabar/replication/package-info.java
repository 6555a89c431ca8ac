/** Primaries and replicas, speaking Redis's own protocol. */
@NullMarked
package dev.cinnabar.replication;

import org.jspecify.annotations.NullMarked;
