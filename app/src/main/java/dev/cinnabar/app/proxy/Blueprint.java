package dev.cinnabar.app.proxy;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.proxy.core.PoolOptions;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.TlsOptions;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.tls.Tls;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pool's settings in the core's terms, with the files that they name read. */
record Blueprint(PoolSettings settings, PoolOptions options, PoolOptions.Door door) {
    /** Throws {@link ConfigException} with the pool, the key and the cause. */
    static Blueprint of(PoolSettings settings) {
        PoolSettings.Front front = settings.front();
        PoolSettings.Back back = settings.back();
        Login login = Objects.requireNonNullElse(back.login(), Login.NONE);
        var clients = new PoolOptions.Clients(
                front.maxClients(),
                front.passwords().entrySet().stream()
                        .collect(toUnmodifiableMap(
                                user -> ByteText.encode(user.getKey()),
                                user -> bytesOf(user.getValue().password()))),
                front.keepAlive(),
                tls(settings, "tls", front.tls()));
        var servers = new PoolOptions.Servers(
                back.connections(),
                back.timeoutMillis(),
                back.preconnect(),
                bytesOf(login.user()),
                bytesOf(login.password()),
                back.database(),
                tls(settings, "server_tls", back.tls()));
        return new Blueprint(
                settings,
                new PoolOptions(clients, servers),
                new PoolOptions.Door(
                        front.listen().toAddress(), front.backlog(), front.permissions(), front.reusePort()));
    }

    static ConfigException blame(PoolSettings settings, String key, ConfigException fault) {
        return new ConfigException("pool '" + settings.name() + "', key '" + key + "': " + fault.getMessage());
    }

    /** Whether a pool that was made from this can take on the other, and keep its clients. */
    boolean canBecome(Blueprint other) {
        PoolSettings.Discovery mine = settings.discovery();
        PoolSettings.Discovery theirs = other.settings.discovery();
        return settings.name().equals(other.settings.name())
                && settings.redis() == other.settings.redis()
                && mine.cluster() == theirs.cluster();
    }

    private static String bytesOf(@Nullable String text) {
        return text == null ? "" : ByteText.encode(text);
    }

    private static @Nullable Tls tls(PoolSettings settings, String key, @Nullable TlsOptions options) {
        try {
            return options == null ? null : Tls.fixed(options.toConfig());
        } catch (ConfigException fault) {
            throw blame(settings, key, fault);
        }
    }
}
