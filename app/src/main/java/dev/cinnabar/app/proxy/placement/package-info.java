/** Which server holds a key, bit for bit as twemproxy decides it. */
@NullMarked
package dev.cinnabar.app.proxy.placement;

import org.jspecify.annotations.NullMarked;
