package dev.cinnabar.tls;

import static dev.cinnabar.config.Settings.TLS;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.TlsSettings.Identity;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * TLS for a program's blocking sockets, described by the settings that a server has for its outgoing links. With
 * authorities given, a certificate of theirs is good under any name. Otherwise the system's authorities are trusted, and
 * the name must match.
 */
public final class ClientTls {
    private final SSLContext context;
    private final SSLParameters parameters;
    private final @Nullable String serverName;

    /**
     * Throws {@link ConfigException} with the cause.
     *
     * @param serverName the name to ask for, if it is not the host's
     */
    public ClientTls(Config config, @Nullable String serverName, boolean trustsAnyone) {
        this.serverName = serverName;
        boolean hasAuthorities = config.file(TLS.caCertFile) != null || config.file(TLS.caCertDir) != null;
        Identity identity = config.file(TLS.client.certFile()) == null ? TLS.server : TLS.client;
        try {
            TrustManager[] trust = hasAuthorities ? Engines.trust(config) : null;
            context = SSLContext.getInstance("TLS");
            context.init(
                    config.file(identity.certFile()) == null ? null : Engines.keys(config, identity),
                    trustsAnyone ? InsecureTrustManagerFactory.INSTANCE.getTrustManagers() : trust,
                    null);
        } catch (GeneralSecurityException | IOException e) {
            throw new ConfigException("Failed to configure TLS: " + e.getMessage());
        }
        parameters = context.getDefaultSSLParameters();
        parameters.setProtocols(Protocols.choose(config.get(TLS.protocols), parameters.getProtocols()));
        parameters.setCipherSuites(new Ciphers(parameters.getCipherSuites())
                .choose(config.get(TLS.ciphersuites), config.get(TLS.ciphers)));
        if (!hasAuthorities && !trustsAnyone) {
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        }
    }

    /** Shakes hands. Closing the result closes the plain socket. */
    public Socket secure(Socket plain, String host) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory()
                .createSocket(plain, Objects.requireNonNullElse(serverName, host), plain.getPort(), true);
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}
