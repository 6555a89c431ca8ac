/** Positions on the Earth as scores of a sorted set, and searches among them. */
@NullMarked
package dev.cinnabar.structures.geo;

import org.jspecify.annotations.NullMarked;
