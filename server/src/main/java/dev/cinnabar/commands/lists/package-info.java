/** Commands on lists, blocking ones included. */
@NullMarked
package dev.cinnabar.commands.lists;

import org.jspecify.annotations.NullMarked;
