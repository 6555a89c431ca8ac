/** The command-line client. */
@NullMarked
package dev.cinnabar.app.cli;

import org.jspecify.annotations.NullMarked;
