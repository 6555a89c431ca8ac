/** The proxy's counts, as twemproxy's JSON and for Prometheus. */
@NullMarked
package dev.cinnabar.app.proxy.statistics;

import org.jspecify.annotations.NullMarked;
