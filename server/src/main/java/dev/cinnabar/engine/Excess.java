package dev.cinnabar.engine;

import static dev.cinnabar.stats.Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS;
import static dev.cinnabar.stats.Counter.CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS;

import dev.cinnabar.commands.Client;
import dev.cinnabar.stats.Counter;

/** A bound that a connection is closed for reaching. */
enum Excess {
    QUERY_LIMIT(CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, "its query buffer limit"),
    REQUEST_HEAP(CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS, "all the memory that there is for requests"),
    OUTPUT_LIMIT(CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, "its output buffer limit"),
    REPLY_MEMORY(CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS, "all the memory that there is for replies");

    final Counter counter;
    private final String bound;

    Excess(Counter counter, String bound) {
        this.counter = counter;
        this.bound = bound;
    }

    String warningAbout(Client client) {
        return "Closing client id=%d addr=%s, which reached %s"
                .formatted(client.id(), client.link().remoteAddress(), bound);
    }
}
