/** The parts of the manual that are drawn from others. */
@NullMarked
package dev.cinnabar.manual;

import org.jspecify.annotations.NullMarked;
