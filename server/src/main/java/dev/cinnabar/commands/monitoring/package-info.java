/** Commands that show what a running server does, and how long it takes. */
@NullMarked
package dev.cinnabar.commands.monitoring;

import org.jspecify.annotations.NullMarked;
