package dev.cinnabar.commands.acl;

import dev.cinnabar.stats.Counter;

/** The reasons in the ACL log. */
enum Denial {
    COMMAND("command", Counter.ACL_ACCESS_DENIED_CMD),
    KEY("key", Counter.ACL_ACCESS_DENIED_KEY),
    CHANNEL("channel", Counter.ACL_ACCESS_DENIED_CHANNEL),
    PASSWORD("auth", Counter.ACL_ACCESS_DENIED_AUTH),
    CERTIFICATE("tls-cert", Counter.ACL_ACCESS_DENIED_TLS_CERT);

    final String word;
    final Counter counter;

    Denial(String word, Counter counter) {
        this.word = word;
        this.counter = counter;
    }
}
