/** What the operating system offers beyond the JDK: the C library, where native access is allowed, and its figures. */
@NullMarked
package dev.cinnabar.system;

import org.jspecify.annotations.NullMarked;
