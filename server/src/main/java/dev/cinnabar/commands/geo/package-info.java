/** The commands for positions, which are kept in sorted sets. */
@NullMarked
package dev.cinnabar.commands.geo;

import org.jspecify.annotations.NullMarked;
