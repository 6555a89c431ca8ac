/** The libraries that scripts see, and the sandbox that holds them. */
@NullMarked
package library;

import org.jspecify.annotations.NullMarked;
