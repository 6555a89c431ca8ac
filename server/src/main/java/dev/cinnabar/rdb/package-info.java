/** The coding that Redis's snapshot files and DUMP payloads share. */
@NullMarked
package dev.cinnabar.rdb;

import org.jspecify.annotations.NullMarked;
