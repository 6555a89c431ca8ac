/** A server as a node of a cluster: its place on the bus, where it sends clients, and the CLUSTER commands. */
@NullMarked
package dev.cinnabar.cluster;

import org.jspecify.annotations.NullMarked;
