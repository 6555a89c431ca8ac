/** How commands are declared and run, and what their handlers can reach. The handlers are in subpackages. */
@NullMarked
package dev.cinnabar.commands;

import org.jspecify.annotations.NullMarked;
