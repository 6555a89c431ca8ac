package dev.cinnabar.bench;

/** The ways in which commands reach a server. */
enum Route {
    SOCKET("Socket"),
    MULTI("MULTI"),
    SCRIPT("Script"),
    TLS("TLS"),
    CLUSTER("Cluster"),
    PROXY("Proxy"),
    EMBEDDED("Embedded");

    final String title;

    Route(String title) {
        this.title = title;
    }
}
