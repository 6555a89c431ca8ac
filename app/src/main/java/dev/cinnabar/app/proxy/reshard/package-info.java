/** Live resharding: the plans that servers keep, the fence between epochs, and the moving of keys. */
@NullMarked
package dev.cinnabar.app.proxy.reshard;

import org.jspecify.annotations.NullMarked;
