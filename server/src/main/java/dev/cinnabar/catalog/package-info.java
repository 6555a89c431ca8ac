/** The list of all commands, which keeps the engine from naming any of them. */
@NullMarked
package dev.cinnabar.catalog;

import org.jspecify.annotations.NullMarked;
