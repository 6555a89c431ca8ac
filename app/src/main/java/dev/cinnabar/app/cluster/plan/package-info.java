/** What the cluster tool knows and decides, free of I/O. */
@NullMarked
package dev.cinnabar.app.cluster.plan;

import org.jspecify.annotations.NullMarked;
