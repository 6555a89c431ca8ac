/**
 * Lua 5.1 for the JVM: its values, and the semantics that the interpreter and compiled code share.
 *
 * <p>A value is {@code null} (nil), a {@link Boolean}, a {@link Double}, a {@link dev.cinnabar.lua.LuaString}, a {@link
 * dev.cinnabar.lua.LuaTable}, a {@link dev.cinnabar.lua.LuaFunction}, a {@link dev.cinnabar.lua.LuaThread} or a {@link
 * dev.cinnabar.lua.Userdata}. A <em>pack</em> is what a call returns: one value, or an {@code Object[]} of any number of
 * them. Nobody changes an array of arguments or results once it is handed over. Where a Java string stands for Lua
 * text, each char is one byte.
 */
@NullMarked
package dev.cinnabar.lua;

import org.jspecify.annotations.NullMarked;
