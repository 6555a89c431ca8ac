/** The commands for sorted sets. */
@NullMarked
package commands.sortedsets;

import org.jspecify.annotations.NullMarked;
