package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.SENSITIVE;
import static dev.cinnabar.config.Types.TEXT;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.integer;
import static dev.cinnabar.config.Types.oneOf;

import java.util.List;

/** The {@code tls-*} settings, which are reached through {@link Settings#TLS}. */
public final class TlsSettings {
    /** Whether a client must show a certificate. */
    public enum Demand {
        NO,
        YES,
        OPTIONAL
    }

    /** The files that prove who this end of a link is. */
    public record Identity(Setting<String> certFile, Setting<String> keyFile, Setting<String> keyFilePass) {}

    public final Setting<Integer> port;
    public final Setting<Boolean> replication;
    public final Setting<Boolean> cluster;
    public final Identity server;
    public final Identity client;
    public final Setting<String> caCertFile;
    public final Setting<String> caCertDir;
    public final Setting<Demand> authClients;
    public final Setting<String> authClientsUser;
    public final Setting<String> protocols;
    public final Setting<String> ciphers;
    public final Setting<String> ciphersuites;
    public final Setting<Boolean> preferServerCiphers;
    public final Setting<Boolean> sessionCaching;
    public final Setting<Integer> sessionCacheSize;
    public final Setting<Integer> sessionCacheTimeout;

    /** Every one of them. */
    public final List<Setting<?>> all;

    TlsSettings(Catalog catalog) {
        int first = catalog.all().size();
        port = catalog.working("tls-port", integer(0, 65535), 0, "The TCP port for TLS; 0 turns it off.");
        replication = catalog.working("tls-replication", YES_NO, false, "Whether links to a primary use TLS.");
        cluster = catalog.working("tls-cluster", YES_NO, false, "Whether links to other nodes use TLS.");
        server = identity(catalog, "tls", "The server's certificate, then any intermediate ones, as PEM.");
        client = identity(catalog, "tls-client", "The certificate for outgoing links, if it is not the server's.");
        caCertFile = catalog.working("tls-ca-cert-file", TEXT, "", "The authorities that peers are checked against.");
        caCertDir = catalog.working("tls-ca-cert-dir", TEXT, "", "A directory of such authorities, by hashed name.");
        authClients = catalog.working(
                "tls-auth-clients", oneOf(Demand.values()), Demand.YES, "Whether a client must show a certificate.");
        authClientsUser = catalog.working(
                "tls-auth-clients-user",
                oneOf("CN", "off"),
                "off",
                "With `CN`, a client is logged in as the user that its certificate's common name names.");
        protocols = catalog.working("tls-protocols", TEXT, "", "The versions allowed; empty for `TLSv1.2 TLSv1.3`.");
        ciphers = catalog.working("tls-ciphers", TEXT, "", "The ciphers for TLS 1.2, as an OpenSSL cipher list.");
        ciphersuites = catalog.working("tls-ciphersuites", TEXT, "", "The ciphers for TLS 1.3, between colons.");
        preferServerCiphers = catalog.working(
                "tls-prefer-server-ciphers", YES_NO, false, "Whether the server's order of ciphers decides.");
        sessionCaching = catalog.working("tls-session-caching", YES_NO, true, "Whether clients may resume sessions.");
        sessionCacheSize = catalog.working(
                "tls-session-cache-size", integer(0), 20 << 10, "The most sessions remembered; 0 for no limit.");
        sessionCacheTimeout = catalog.working(
                "tls-session-cache-timeout", integer(0), 300, "Seconds for which a session can be resumed.");
        all = catalog.all().subList(first, catalog.all().size());
        catalog.meaningless("The JDK uses the standard Diffie-Hellman groups of RFC 7919.")
                .add("tls-dh-params-file", TEXT, "");
    }

    private static Identity identity(Catalog catalog, String prefix, String summary) {
        return new Identity(
                catalog.working(prefix + "-cert-file", TEXT, "", summary),
                catalog.working(prefix + "-key-file", TEXT, "", "That certificate's private key, as PEM."),
                catalog.working(prefix + "-key-file-pass", TEXT, "", "That key's passphrase, if any.", SENSITIVE));
    }
}
