/** The Redis protocol, as the proxy speaks it. */
@NullMarked
package dev.cinnabar.app.proxy.redis;

import org.jspecify.annotations.NullMarked;
