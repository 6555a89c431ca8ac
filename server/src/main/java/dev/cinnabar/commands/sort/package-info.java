/** SORT and SORT_RO, which read lists, sets and sorted sets, and through patterns strings and hashes. */
@NullMarked
package dev.cinnabar.commands.sort;

import org.jspecify.annotations.NullMarked;
