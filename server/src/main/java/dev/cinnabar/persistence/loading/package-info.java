/** Reads a snapshot into the keyspace, on all loops. */
@NullMarked
package dev.cinnabar.persistence.loading;

import org.jspecify.annotations.NullMarked;
