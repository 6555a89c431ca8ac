/** Lua 5.1 for the JVM. It knows nothing of the server. */
@NullMarked
package dev.cinnabar.lua;

import org.jspecify.annotations.NullMarked;
