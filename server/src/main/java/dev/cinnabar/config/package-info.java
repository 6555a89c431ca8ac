/** Redis's settings, each declared once, and the files and flags that give them values. */
@NullMarked
package dev.cinnabar.config;

import org.jspecify.annotations.NullMarked;
