/** A running proxy: the pools that its file describes. */
@NullMarked
package dev.cinnabar.app.proxy;

import org.jspecify.annotations.NullMarked;
