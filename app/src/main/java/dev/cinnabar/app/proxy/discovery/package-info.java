/** Finding a pool's servers by asking Sentinels or a Cluster, on threads that may block. */
@NullMarked
package dev.cinnabar.app.proxy.discovery;

import org.jspecify.annotations.NullMarked;
