/** The libraries that scripts see, and the sandbox that holds them. */
@NullMarked
package dev.cinnabar.lua.library;

import org.jspecify.annotations.NullMarked;
