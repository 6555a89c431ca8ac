/** The HyperLogLog commands. */
@NullMarked
package dev.cinnabar.commands.hyperloglog;

import org.jspecify.annotations.NullMarked;
