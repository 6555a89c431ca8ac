package dev.cinnabar.commands.pubsub;

import dev.cinnabar.bytes.Slice;

/** The three things to subscribe to, with the words that their pushes use. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing moves the slice.
enum Topic {
    CHANNEL(""),
    PATTERN("p"),
    SHARD_CHANNEL("s");

    final String subscribe;
    final String unsubscribe;
    final String clientListField;
    final Slice message;

    Topic(String prefix) {
        subscribe = prefix + "subscribe";
        unsubscribe = prefix + "unsubscribe";
        clientListField = prefix + "sub";
        message = Slice.of(prefix + "message");
    }
}
