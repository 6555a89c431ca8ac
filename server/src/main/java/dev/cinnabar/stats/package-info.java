/** What the server counts. Each loop counts alone, and readers add up. */
@NullMarked
package dev.cinnabar.stats;

import org.jspecify.annotations.NullMarked;
