package dev.cinnabar.app.proxy.settings;

import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.proxy.placement.Scheme;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pool of the file. It is immutable, and its parts are equal if they were written alike, so a reload can tell what
 * changed.
 *
 * @param redis or else it speaks Memcached's protocol
 * @param servers in the file's order; in a Cluster pool, the nodes to ask first
 */
public record PoolSettings(
        String name,
        boolean redis,
        Front front,
        Back back,
        Ejection ejection,
        Scheme scheme,
        Discovery discovery,
        List<ServerSettings> servers) {

    /**
     * The side that faces clients.
     *
     * @param permissions of a Unix socket; 0 leaves them to the umask
     * @param maxClients 0 for no limit
     * @param passwords by user name, "default" for AUTH without one; if empty, clients need not log in
     */
    public record Front(
            Endpoint listen,
            int permissions,
            int backlog,
            boolean reusePort,
            boolean keepAlive,
            int maxClients,
            Map<String, Login> passwords,
            @Nullable TlsOptions tls) {}

    /**
     * The side that faces servers.
     *
     * @param timeoutMillis for connecting and for a reply; 0 for no limit
     * @param connections to each server
     */
    public record Back(
            int timeoutMillis,
            int connections,
            boolean preconnect,
            int database,
            @Nullable Login login,
            @Nullable TlsOptions tls) {}

    /** Whether a server that failed {@code failureLimit} times in a row gives up its keys, and for how long. */
    public record Ejection(boolean enabled, int failureLimit, int retryMillis) {}

    /** Who else has a say in where the servers are. With no Sentinels and no Cluster, the file alone does. */
    public record Discovery(
            List<Endpoint> sentinels, @Nullable Login sentinelLogin, boolean cluster, boolean replicaReads) {}
}
