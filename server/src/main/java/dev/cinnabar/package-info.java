/** The public API: start Cinnabar inside this JVM. */
@NullMarked
package dev.cinnabar;

import org.jspecify.annotations.NullMarked;
