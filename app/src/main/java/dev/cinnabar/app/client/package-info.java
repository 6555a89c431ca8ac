/** A small blocking client, for the programs that talk to servers. */
@NullMarked
package dev.cinnabar.app.client;

import org.jspecify.annotations.NullMarked;
