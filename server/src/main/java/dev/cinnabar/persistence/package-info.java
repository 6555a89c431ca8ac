/** Saves and loads data in Redis's formats. */
@NullMarked
package dev.cinnabar.persistence;

import org.jspecify.annotations.NullMarked;
