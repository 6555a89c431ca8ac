/** The server's figures in Prometheus's text format, over HTTP. */
@NullMarked
package dev.cinnabar.metrics;

import org.jspecify.annotations.NullMarked;
