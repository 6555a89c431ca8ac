/** Event loops: connections, batching, admission and locking. */
@NullMarked
package dev.cinnabar.engine;

import org.jspecify.annotations.NullMarked;
