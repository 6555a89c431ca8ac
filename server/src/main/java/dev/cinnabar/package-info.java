/**
 * Redis inside this JVM. Start with {@link dev.cinnabar.Cinnabar#embedded()}.
 *
 * <p>This package is the whole API. Those below it are internal, and change without notice.
 */
@NullMarked
package dev.cinnabar;

import org.jspecify.annotations.NullMarked;
