/** The load driver, and the benchmarks that run against any server. */
@NullMarked
package dev.cinnabar.app.bench;

import org.jspecify.annotations.NullMarked;
