/** Keeps the server's memory within its limits: eviction, compaction, and the memory of clients. */
@NullMarked
package dev.cinnabar.commands.limits;

import org.jspecify.annotations.NullMarked;
