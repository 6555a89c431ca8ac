/** Turns Lua source into a syntax tree whose names are resolved. */
@NullMarked
package syntax;

import org.jspecify.annotations.NullMarked;
