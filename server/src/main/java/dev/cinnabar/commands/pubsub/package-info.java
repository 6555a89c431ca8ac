/** Channels, their subscribers, and keyspace events. */
@NullMarked
package dev.cinnabar.commands.pubsub;

import org.jspecify.annotations.NullMarked;
