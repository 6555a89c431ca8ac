/** The cluster tool: its commands, and how they act on nodes. */
@NullMarked
package dev.cinnabar.app.cluster;

import org.jspecify.annotations.NullMarked;
