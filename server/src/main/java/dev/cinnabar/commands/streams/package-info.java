/** The commands on streams and their consumer groups. */
@NullMarked
package dev.cinnabar.commands.streams;

import org.jspecify.annotations.NullMarked;
