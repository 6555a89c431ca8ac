package dev.cinnabar.net;

/** Where a server listens. The host is a name or an IP address. */
public record Address(String host, int port) {
    /** Names are not resolved for this. */
    public boolean isSameAs(Address other) {
        return port == other.port && host.equalsIgnoreCase(other.host);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
