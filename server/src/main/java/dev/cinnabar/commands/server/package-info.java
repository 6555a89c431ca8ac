/** Commands that configure, inspect and stop the server. */
@NullMarked
package commands.server;

import org.jspecify.annotations.NullMarked;
