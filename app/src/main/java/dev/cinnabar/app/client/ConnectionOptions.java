package dev.cinnabar.app.client;

import static dev.cinnabar.config.Settings.TLS;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.tls.ClientTls;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options of {@code redis-cli} that say how to connect. They may come before or after a subcommand. */
public final class ConnectionOptions {
    private static final int LONGEST_TIMEOUT_SECONDS = 86_400;

    @Option(
            names = {"-a", "--pass"},
            scope = ScopeType.INHERIT,
            description = "The password; or set REDISCLI_AUTH.")
    @Nullable
    String password;

    @Option(names = "--user", paramLabel = "<name>", scope = ScopeType.INHERIT, description = "The ACL user.")
    @Nullable
    String user;

    @Option(names = "--askpass", scope = ScopeType.INHERIT, description = "Ask for the password on the terminal.")
    boolean asksPassword;

    @Option(names = "--no-auth-warning", scope = ScopeType.INHERIT, hidden = true)
    boolean ignored; // Scripts pass it, and there is no such warning here.

    @Option(names = "-t", scope = ScopeType.INHERIT, description = "The limit on connecting (default 5; 0 for none).")
    double seconds = 5;

    @Option(names = "--tls", scope = ScopeType.INHERIT, description = "Connect with TLS.")
    boolean usesTls;

    @Option(
            names = "--cacert",
            paramLabel = "<file>",
            scope = ScopeType.INHERIT,
            description = "The authorities to trust, in place of the system's.")
    String authorities = "";

    @Option(
            names = "--cacertdir",
            paramLabel = "<dir>",
            scope = ScopeType.INHERIT,
            description = "A directory of such authorities, by hashed name.")
    String authorityDirectory = "";

    @Option(
            names = "--cert",
            paramLabel = "<file>",
            scope = ScopeType.INHERIT,
            description = "The certificate to show.")
    String certificate = "";

    @Option(names = "--key", paramLabel = "<file>", scope = ScopeType.INHERIT, description = "Its private key.")
    String key = "";

    @Option(
            names = "--sni",
            paramLabel = "<host>",
            scope = ScopeType.INHERIT,
            description = "The server name to ask for.")
    @Nullable
    String serverName;

    @Option(names = "--insecure", scope = ScopeType.INHERIT, description = "Accept any certificate.")
    boolean trustsAnyone;

    @Option(
            names = "--tls-ciphers",
            paramLabel = "<list>",
            scope = ScopeType.INHERIT,
            description = "The ciphers for TLS 1.2.")
    String ciphers = "";

    @Option(
            names = "--tls-ciphersuites",
            paramLabel = "<list>",
            scope = ScopeType.INHERIT,
            description = "The ciphers for TLS 1.3.")
    String ciphersuites = "";

    public Dialer dialer() {
        ToolException.require(
                seconds >= 0 && seconds <= LONGEST_TIMEOUT_SECONDS,
                "-t takes from 0 to " + LONGEST_TIMEOUT_SECONDS + " seconds");
        // Otherwise the password would cross in the clear, though the user meant it not to.
        ToolException.require(
                usesTls
                        || Stream.of(authorities, authorityDirectory, certificate, key)
                                .allMatch(String::isEmpty),
                "certificates are of use only with --tls");
        Login login = asksPassword
                ? Login.ask(user, "Password")
                : new Login(user, password == null ? System.getenv("REDISCLI_AUTH") : password);
        return new Dialer(login, usesTls ? tls() : null, Duration.ofMillis((long) Math.ceil(seconds * 1000)));
    }

    private ClientTls tls() {
        ToolException.require(certificate.isEmpty() == key.isEmpty(), "--cert and --key go together");
        try {
            Config config = Config.defaults()
                    .put(TLS.caCertFile, ByteText.encode(authorities))
                    .put(TLS.caCertDir, ByteText.encode(authorityDirectory))
                    .put(TLS.client.certFile(), ByteText.encode(certificate))
                    .put(TLS.client.keyFile(), ByteText.encode(key))
                    .put(TLS.ciphers, ciphers)
                    .put(TLS.ciphersuites, ciphersuites);
            return new ClientTls(config, serverName, trustsAnyone);
        } catch (ConfigException e) {
            throw new ToolException("cannot use TLS", e);
        }
    }
}
