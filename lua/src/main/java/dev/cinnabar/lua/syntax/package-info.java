/** Turns Lua source into a syntax tree whose names are resolved. */
@NullMarked
package dev.cinnabar.lua.syntax;

import org.jspecify.annotations.NullMarked;
