/** The routers of Redis pools, and what replaces them when Sentinels, a Cluster or a reshard move the keys. */
@NullMarked
package dev.cinnabar.app.proxy.routing;

import org.jspecify.annotations.NullMarked;
