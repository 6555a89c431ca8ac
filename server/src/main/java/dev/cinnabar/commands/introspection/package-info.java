/** COMMAND, which describes the declared commands to clients. */
@NullMarked
package dev.cinnabar.commands.introspection;

import org.jspecify.annotations.NullMarked;
