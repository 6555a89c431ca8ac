/** The append-only file: writing, rewriting, loading and checking it, and which files a start loads. */
@NullMarked
package dev.cinnabar.persistence.aof;

import org.jspecify.annotations.NullMarked;
