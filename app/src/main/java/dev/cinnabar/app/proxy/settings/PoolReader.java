package dev.cinnabar.app.proxy.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.proxy.placement.Distribution;
import dev.cinnabar.app.proxy.placement.Hash;
import dev.cinnabar.app.proxy.placement.Scheme;
import dev.cinnabar.app.proxy.settings.PoolSettings.Back;
import dev.cinnabar.app.proxy.settings.PoolSettings.Discovery;
import dev.cinnabar.app.proxy.settings.PoolSettings.Ejection;
import dev.cinnabar.app.proxy.settings.PoolSettings.Front;
import dev.cinnabar.config.Config;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of a pool, their defaults, and which of them go together. */
final class PoolReader {
    private static final String DEFAULT_USER = "default";
    private static final int MOST_CONNECTIONS = 1024;
    private static final List<String> REDIS_ONLY = List.of(
            "redis_auth", "redis_user", "users", "sentinels", "sentinel_auth", "sentinel_user", "replica_reads");
    private static final List<String> TLS_KEYS = List.of(
            "cert_file",
            "key_file",
            "key_file_pass",
            "ca_cert_file",
            "ca_cert_dir",
            "protocols",
            "ciphers",
            "ciphersuites");

    private final Section pool;

    PoolReader(Section pool) {
        this.pool = pool;
    }

    PoolSettings read(String name) {
        Login login = login("redis_user", "redis_auth");
        PoolSettings settings = new PoolSettings(
                name, pool.flag("redis"), front(login), back(login), ejection(), scheme(), discovery(), servers());
        pool.refuseUnknownKeys();
        pool.require(!settings.servers().isEmpty(), "servers", "it is missing");
        refuseContradictions(settings);
        return settings;
    }

    private Front front(@Nullable Login login) {
        return new Front(
                pool.value("listen", text -> Values.endpoint(withoutPermissions(text))),
                pool.value("listen", PoolReader::permissions),
                pool.number("backlog", 0, 512),
                pool.flag("reuseport"),
                pool.flag("tcpkeepalive"),
                pool.number("client_connections", 0, 0),
                passwords(login),
                listeningTls());
    }

    private static String withoutPermissions(String listen) {
        return listen.startsWith("/") && listen.contains(" ") ? listen.substring(0, listen.lastIndexOf(' ')) : listen;
    }

    private static int permissions(String listen) {
        String digits = listen.substring(withoutPermissions(listen).length()).strip();
        if (!digits.matches("0*[0-7]{0,3}")) {
            throw new IllegalArgumentException("the permissions '" + digits + "' are not octal, from 0 to 777");
        }
        return Integer.parseInt("0" + digits, 8);
    }

    /** As in twemproxy, clients need the servers' password, unless the pool has users of its own. */
    private Map<String, Login> passwords(@Nullable Login login) {
        Section users = pool.optionalSection("users");
        if (users == null) {
            return login == null ? Map.of() : Map.of(login.toString(), login);
        }
        pool.require(!users.keys().isEmpty(), "users", "it names nobody");
        Map<String, Login> passwords = new HashMap<>();
        for (String user : users.keys()) {
            passwords.put(user, users.value(user, text -> new Login(user.equals(DEFAULT_USER) ? null : user, text)));
        }
        return Map.copyOf(passwords);
    }

    private Back back(@Nullable Login login) {
        return new Back(
                pool.number("timeout", 0, 0),
                pool.value("server_connections", text -> Values.number(text, "the value", 1, MOST_CONNECTIONS), 1),
                pool.flag("preconnect"),
                pool.number("redis_db", 0, 0),
                login,
                connectingTls());
    }

    private @Nullable Login login(String userKey, String passwordKey) {
        String user = pool.text(userKey);
        String password = pool.text(passwordKey);
        pool.require(user == null || password != null, userKey, "it needs " + passwordKey);
        return password == null ? null : new Login(user, password);
    }

    private @Nullable TlsOptions listeningTls() {
        Section tls = pool.optionalSection("tls");
        if (tls == null) {
            return null;
        }
        tls.require(tls.has("cert_file"), "cert_file", "it is missing");
        boolean checksClients = tls.has("ca_cert_file") || tls.has("ca_cert_dir");
        Map<String, String> values = new HashMap<>(Map.of("tls-auth-clients", checksClients ? "yes" : "no"));
        readTlsKey(tls, "auth_clients", values);
        return tlsOptions(tls, values);
    }

    private @Nullable TlsOptions connectingTls() {
        Section tls = pool.optionalSection("server_tls");
        if (tls == null) {
            return null;
        }
        tls.require(tls.has("ca_cert_file") || tls.has("ca_cert_dir"), "ca_cert_file", "it is missing");
        tls.require(tls.has("cert_file") || !tls.has("key_file"), "key_file", "it needs cert_file");
        return tlsOptions(tls, new HashMap<>());
    }

    private static TlsOptions tlsOptions(Section tls, Map<String, String> values) {
        TLS_KEYS.forEach(key -> readTlsKey(tls, key, values));
        tls.refuseUnknownKeys();
        tls.require(tls.has("key_file") || !tls.has("cert_file"), "key_file", "it is missing");
        return new TlsOptions(Map.copyOf(values));
    }

    private static void readTlsKey(Section tls, String key, Map<String, String> values) {
        String setting = "tls-" + key.replace('_', '-');
        String value = tls.text(key);
        if (value != null) {
            tls.value(key, text -> Config.defaults().set(setting, text));
            values.put(setting, value);
        }
    }

    private Ejection ejection() {
        return new Ejection(
                pool.flag("auto_eject_hosts"),
                pool.number("server_failure_limit", 0, 2),
                pool.number("server_retry_timeout", 0, 30_000));
    }

    private Scheme scheme() {
        String tag = pool.value("hash_tag", text -> text, "");
        pool.require(
                tag.isEmpty() || tag.getBytes(UTF_8).length == 2, "hash_tag", "it must be two bytes, such as \"{}\"");
        return new Scheme(
                pool.value("hash", text -> Values.oneOf(Hash.values(), text), Hash.FNV1A_64),
                tag,
                pool.value("distribution", text -> Values.oneOf(Distribution.values(), text), Distribution.KETAMA),
                pool.flag("hash_unsigned"));
    }

    private Discovery discovery() {
        return new Discovery(
                pool.list("sentinels", Values::endpoint),
                login("sentinel_user", "sentinel_auth"),
                pool.flag("cluster"),
                pool.flag("replica_reads"));
    }

    private List<ServerSettings> servers() {
        Set<String> names = new HashSet<>();
        List<ServerSettings> servers = pool.list("servers", line -> {
            ServerSettings server = ServerSettings.parse(line);
            if (!names.add(server.name())) {
                throw new IllegalArgumentException("two servers have the name '" + server.name() + "'");
            }
            return server;
        });
        long weights = servers.stream().mapToLong(ServerSettings::weight).sum();
        pool.require(weights <= Integer.MAX_VALUE, "servers", "the weights add up to more than " + Integer.MAX_VALUE);
        return servers;
    }

    private void refuseContradictions(PoolSettings settings) {
        Discovery discovery = settings.discovery();
        boolean watched = !discovery.sentinels().isEmpty();
        for (String key : REDIS_ONLY) {
            pool.require(settings.redis() || !pool.has(key), key, "it needs 'redis: true'");
        }
        pool.require(watched || discovery.sentinelLogin() == null, "sentinel_auth", "it needs sentinels");
        pool.require(
                watched || discovery.cluster() || !discovery.replicaReads(),
                "replica_reads",
                "it needs sentinels or 'cluster: true'");
        if (discovery.cluster()) {
            pool.require(settings.redis(), "cluster", "it needs 'redis: true'");
            pool.require(!watched, "sentinels", "a Cluster fails over by itself");
            pool.require(settings.back().database() == 0, "redis_db", "a Cluster has only database 0");
            pool.require(!settings.ejection().enabled(), "auto_eject_hosts", "a Cluster places its keys itself");
            for (String key : List.of("hash", "hash_tag", "hash_unsigned", "distribution")) {
                pool.require(!pool.has(key), key, "a Cluster places its keys itself");
            }
        }
    }
}
