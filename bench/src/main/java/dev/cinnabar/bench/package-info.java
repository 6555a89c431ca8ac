/** The benchmarks that start servers of their own or need special settings: failover, resharding and eviction. */
@NullMarked
package dev.cinnabar.bench;

import org.jspecify.annotations.NullMarked;
