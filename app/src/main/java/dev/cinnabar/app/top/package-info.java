/** The live view of a server. */
@NullMarked
package dev.cinnabar.app.top;

import org.jspecify.annotations.NullMarked;
