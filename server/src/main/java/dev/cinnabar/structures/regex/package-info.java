/** Regular expressions over bytes, matched in bounded time. */
@NullMarked
package dev.cinnabar.structures.regex;

import org.jspecify.annotations.NullMarked;
