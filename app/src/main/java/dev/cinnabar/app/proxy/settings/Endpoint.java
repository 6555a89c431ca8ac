package dev.cinnabar.app.proxy.settings;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;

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

    public SocketAddress toAddress() {
        return isUnix() ? UnixDomainSocketAddress.of(host) : InetSocketAddress.createUnresolved(host, port);
    }

    @Override
    public String toString() {
        return isUnix() ? host : host + ":" + port;
    }
}
