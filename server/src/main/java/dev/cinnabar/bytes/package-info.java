/** Byte strings on the Java heap, and the numbers and patterns that Redis reads from them. */
@NullMarked
package dev.cinnabar.bytes;

import org.jspecify.annotations.NullMarked;
