/** COMMAND, which describes the declared commands to clients. */
@NullMarked
package commands.introspection;

import org.jspecify.annotations.NullMarked;
