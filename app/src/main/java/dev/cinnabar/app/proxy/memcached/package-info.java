/** Memcached's ASCII protocol. */
@NullMarked
package dev.cinnabar.app.proxy.memcached;

import org.jspecify.annotations.NullMarked;
