package dev.cinnabar.lua;

/** A value of Lua's type "thread": a coroutine. */
public interface LuaThread {}
