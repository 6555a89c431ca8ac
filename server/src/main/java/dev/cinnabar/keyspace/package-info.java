/** Databases, keys and deadlines, and the locks that make each command atomic. */
@NullMarked
package dev.cinnabar.keyspace;

import org.jspecify.annotations.NullMarked;
