/** Memory off the Java heap. Nothing else touches raw addresses. */
@NullMarked
package dev.cinnabar.memory;

import org.jspecify.annotations.NullMarked;
