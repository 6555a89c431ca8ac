package dev.cinnabar.app.client;

import static dev.cinnabar.config.Settings.TLS;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.tls.ClientTls;
import java.time.Duration;
import java.util.List;

/** The options of {@code redis-cli} that say how to connect to any server. */
public final class ConnectionOptions {
    static final Flag PASSWORD = new Flag("-a --pass <password>", "The password; or set REDISCLI_AUTH.");
    static final Flag USER = new Flag("--user <name>", "The ACL user.");
    static final Flag USES_TLS = new Flag("--tls", "Connect with TLS.");
    private static final Flag ASKS_PASSWORD = new Flag("--askpass", "Ask for the password on the terminal.");
    private static final Flag TIMEOUT = new Flag("-t <seconds>", "The limit on connecting (default 5; 0 for none).");
    private static final Flag AUTHORITIES =
            new Flag("--cacert <file>", "The authorities to trust, in place of the system's.");
    private static final Flag AUTHORITY_DIRECTORY =
            new Flag("--cacertdir <dir>", "A directory of such authorities, by hashed name.");
    private static final Flag CERTIFICATE = new Flag("--cert <file>", "The certificate to show.");
    private static final Flag KEY = new Flag("--key <file>", "Its private key.");
    private static final Flag SERVER_NAME = new Flag("--sni <host>", "The server name to ask for.");
    private static final Flag TRUSTS_ANYONE = new Flag("--insecure", "Accept any certificate.");
    private static final Flag CIPHERS = new Flag("--tls-ciphers <list>", "The ciphers for TLS 1.2.");
    private static final Flag CIPHERSUITES = new Flag("--tls-ciphersuites <list>", "The ciphers for TLS 1.3.");

    /** Scripts pass it, and there is no such warning here. */
    private static final Flag NO_WARNING = new Flag("--no-auth-warning", "");

    public static final List<Flag> FLAGS = List.of(
            PASSWORD,
            USER,
            ASKS_PASSWORD,
            NO_WARNING,
            TIMEOUT,
            USES_TLS,
            AUTHORITIES,
            AUTHORITY_DIRECTORY,
            CERTIFICATE,
            KEY,
            SERVER_NAME,
            TRUSTS_ANYONE,
            CIPHERS,
            CIPHERSUITES);

    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);

    private ConnectionOptions() {}

    public static Dialer dialer(Flags flags) {
        Duration timeout = flags.seconds(TIMEOUT, DEFAULT_TIMEOUT);
        // Otherwise the password would cross in the clear, though the user meant it not to.
        ToolException.require(
                flags.has(USES_TLS)
                        || flags.lastOf(List.of(AUTHORITIES, AUTHORITY_DIRECTORY, CERTIFICATE, KEY)) == null,
                "certificates are of use only with --tls");
        Login login = flags.has(ASKS_PASSWORD)
                ? Login.ask(flags.text(USER), "Password")
                : new Login(
                        flags.text(USER), flags.has(PASSWORD) ? flags.text(PASSWORD) : System.getenv("REDISCLI_AUTH"));
        return new Dialer(login, flags.has(USES_TLS) ? tls(flags) : null, timeout);
    }

    private static ClientTls tls(Flags flags) {
        ToolException.require(flags.has(CERTIFICATE) == flags.has(KEY), "--cert and --key go together");
        try {
            Config config = Config.defaults()
                    .put(TLS.caCertFile, ByteText.encode(flags.text(AUTHORITIES, "")))
                    .put(TLS.caCertDir, ByteText.encode(flags.text(AUTHORITY_DIRECTORY, "")))
                    .put(TLS.client.certFile(), ByteText.encode(flags.text(CERTIFICATE, "")))
                    .put(TLS.client.keyFile(), ByteText.encode(flags.text(KEY, "")))
                    .put(TLS.ciphers, flags.text(CIPHERS, ""))
                    .put(TLS.ciphersuites, flags.text(CIPHERSUITES, ""));
            return new ClientTls(config, flags.text(SERVER_NAME), flags.has(TRUSTS_ANYONE));
        } catch (ConfigException e) {
            throw new ToolException("cannot use TLS", e);
        }
    }
}
