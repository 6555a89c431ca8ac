/** Sentinel. State machines without I/O reach the world through an Environment; SentinelService runs them on the engine. */
@NullMarked
package dev.cinnabar.sentinel;

import org.jspecify.annotations.NullMarked;
