/** The commands for sorted sets. */
@NullMarked
package dev.cinnabar.commands.sortedsets;

import org.jspecify.annotations.NullMarked;
