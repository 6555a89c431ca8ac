/** Lowers the syntax tree to register code, interprets it, and compiles what is hot to JVM bytecode. */
@NullMarked
package dev.cinnabar.lua.exec;

import org.jspecify.annotations.NullMarked;
