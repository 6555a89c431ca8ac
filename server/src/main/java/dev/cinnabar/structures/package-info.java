/** Data structures in off-heap memory. They know nothing of the server. */
@NullMarked
package dev.cinnabar.structures;

import org.jspecify.annotations.NullMarked;
