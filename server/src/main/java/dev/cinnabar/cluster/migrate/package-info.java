/** MIGRATE, which moves keys to another server one by one, in a cluster or not. */
@NullMarked
package dev.cinnabar.cluster.migrate;

import org.jspecify.annotations.NullMarked;
