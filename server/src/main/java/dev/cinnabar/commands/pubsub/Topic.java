package dev.cinnabar.commands.pubsub;

/** The three things to subscribe to, with the words that their pushes use. */
enum Topic {
    CHANNEL(""),
    PATTERN("p"),
    SHARD_CHANNEL("s");

    final String subscribe;
    final String unsubscribe;
    final String clientListField;
    final String message;

    Topic(String prefix) {
        subscribe = prefix + "subscribe";
        unsubscribe = prefix + "unsubscribe";
        clientListField = prefix + "sub";
        message = prefix + "message";
    }
}
