/** The Bloom filter commands. */
@NullMarked
package dev.cinnabar.commands.bloom;

import org.jspecify.annotations.NullMarked;
