/** MULTI and EXEC, and the watching of keys. */
@NullMarked
package dev.cinnabar.commands.transactions;

import org.jspecify.annotations.NullMarked;
