package dev.cinnabar.app.proxy.core;

import dev.cinnabar.tls.Tls;
import java.net.SocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the core needs to know of a pool, other than where its keys are. */
public record PoolOptions(Clients clients, Servers servers) {
    /**
     * The terms for clients.
     *
     * @param most how many may be connected, or 0 for any number
     * @param passwords by user, with one character for each byte; none lets everyone in
     */
    public record Clients(
            int most,
            Map<String, String> passwords,
            boolean keepAlive,
            @Nullable Tls tls) {
        @Override
        public String toString() {
            return "Clients[secrets hidden]";
        }
    }

    /**
     * How servers are reached. Text has one character for each byte.
     *
     * @param connections how many each loop shares among its clients, for each server
     * @param timeoutMillis how long a connection may take to open and a request to be answered, or 0 for no limit on the latter
     * @param preconnect whether connections open before they are needed
     * @param user empty for the default user
     * @param password empty for none
     */
    public record Servers(
            int connections,
            long timeoutMillis,
            boolean preconnect,
            String user,
            String password,
            int database,
            @Nullable Tls tls) {
        @Override
        public String toString() {
            return "Servers[secrets hidden]";
        }
    }

    /**
     * Where clients come in.
     *
     * @param unixMode the permissions of a Unix socket, or 0 to leave them
     */
    public record Door(SocketAddress address, int backlog, int unixMode, boolean reusePort) {}
}
