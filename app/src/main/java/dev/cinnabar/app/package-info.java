/** The command line. */
@NullMarked
package dev.cinnabar.app;

import org.jspecify.annotations.NullMarked;
