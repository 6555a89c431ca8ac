/** Lists: one packed block while small, a chain of them when large. */
@NullMarked
package dev.cinnabar.structures.list;

import org.jspecify.annotations.NullMarked;
