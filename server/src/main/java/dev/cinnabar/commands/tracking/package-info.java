/** Telling clients when keys that they may have cached change. */
@NullMarked
package dev.cinnabar.commands.tracking;

import org.jspecify.annotations.NullMarked;
