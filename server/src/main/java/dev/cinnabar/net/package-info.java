/** Connections between servers, as their protocols see them, on sockets and in a simulation alike. */
@NullMarked
package dev.cinnabar.net;

import org.jspecify.annotations.NullMarked;
