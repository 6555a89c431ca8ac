/** The commands of the array type. */
@NullMarked
package dev.cinnabar.commands.arrays;

import org.jspecify.annotations.NullMarked;
