package dev.cinnabar.app.proxy.discovery;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.TlsOptions;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.tls.ClientTls;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens blocking connections with a pool's password and TLS, for the work that is done beside its traffic. */
public final class Caller {
    /** For connecting, and for the answer to a question that costs the server nothing. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Login login;
    private final @Nullable TlsOptions tls;

    private Caller(PoolSettings.Back back, @Nullable Login as) {
        login = Objects.requireNonNullElse(as, Login.NONE);
        tls = back.tls();
    }

    public static Caller ofServers(PoolSettings pool) {
        return new Caller(pool.back(), pool.back().login());
    }

    static Caller ofSentinels(PoolSettings pool) {
        return new Caller(pool.back(), pool.discovery().sentinelLogin());
    }

    /** Throws {@link ToolException}, as the connection does. Certificates are read each time, as they get renewed. */
    public Connection dial(Endpoint endpoint) {
        try {
            return new Dialer(login, tls == null ? null : new ClientTls(tls.toConfig(), null, false), PATIENCE)
                    .dial(
                            endpoint.isUnix()
                                    ? Address.ofUnixSocket(endpoint.host())
                                    : new Address(endpoint.host(), endpoint.port()));
        } catch (ConfigException e) {
            throw new ToolException("cannot use TLS", e);
        }
    }

    /** On a connection that is opened for the purpose. */
    public <T> T ask(Endpoint endpoint, Function<Connection, T> question) {
        try (Connection connection = dial(endpoint)) {
            connection.setPatience(PATIENCE);
            return question.apply(connection);
        }
    }
}
