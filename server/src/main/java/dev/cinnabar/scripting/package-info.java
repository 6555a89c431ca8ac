/** Lua scripts and functions: their commands, the redis API, and what happens when one runs long. */
@NullMarked
package dev.cinnabar.scripting;

import org.jspecify.annotations.NullMarked;
