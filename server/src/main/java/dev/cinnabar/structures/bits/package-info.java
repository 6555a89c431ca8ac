/** Strings read as runs of bits. */
@NullMarked
package dev.cinnabar.structures.bits;

import org.jspecify.annotations.NullMarked;
