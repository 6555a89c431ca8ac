/** What the operating system offers beyond the JDK, where native access is allowed. */
@NullMarked
package dev.cinnabar.system;

import org.jspecify.annotations.NullMarked;
