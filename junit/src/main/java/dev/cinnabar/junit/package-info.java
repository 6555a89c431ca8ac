/** Gives JUnit tests servers of their own, through {@link dev.cinnabar.junit.TempRedis}. */
@NullMarked
package dev.cinnabar.junit;

import org.jspecify.annotations.NullMarked;
