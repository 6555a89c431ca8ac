/** Commands that treat a string as a run of bits. */
@NullMarked
package dev.cinnabar.commands.bitmaps;

import org.jspecify.annotations.NullMarked;
