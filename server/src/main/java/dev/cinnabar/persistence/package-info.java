/** Saves and loads data in Redis's formats. */
@NullMarked
package persistence;

import org.jspecify.annotations.NullMarked;
