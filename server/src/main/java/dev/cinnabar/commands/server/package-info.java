/** Commands that configure, inspect and stop the server. */
@NullMarked
package dev.cinnabar.commands.server;

import org.jspecify.annotations.NullMarked;
