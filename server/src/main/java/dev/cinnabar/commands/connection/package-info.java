/** Commands about the connection itself. */
@NullMarked
package dev.cinnabar.commands.connection;

import org.jspecify.annotations.NullMarked;
