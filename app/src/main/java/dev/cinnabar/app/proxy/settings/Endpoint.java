package dev.cinnabar.app.proxy.settings;

/**
 * A TCP address, not yet resolved, or a Unix socket.
 *
 * @param host for a Unix socket, its absolute path
 * @param port 0 for a Unix socket
 */
public record Endpoint(String host, int port) {
    public boolean isUnix() {
        return host.startsWith("/");
    }

    @Override
    public String toString() {
        return isUnix() ? host : host + ":" + port;
    }
}
