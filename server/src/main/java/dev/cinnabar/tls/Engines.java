package dev.cinnabar.tls;

import static dev.cinnabar.config.Settings.TLS;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.TlsSettings.Demand;
import dev.cinnabar.config.TlsSettings.Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** The settings and their files as they were at one moment, checked and ready to make engines from. Immutable. */
final class Engines {
    private static final char[] NO_PASSWORD = {};

    private final KeyManager[] serverKeys;
    private final TrustManager[] trust;
    private final SSLContext server;
    private final SSLContext client;
    private final String[] protocols;
    private final String[] ciphers;
    private final boolean prefersOwnCiphers;
    private final boolean resumesSessions;

    /** Throws {@link ConfigException} with the cause. An anonymous end has no certificate, and can only connect. */
    Engines(Config config, boolean anonymous) {
        try {
            serverKeys = anonymous ? new KeyManager[0] : keys(config, TLS.server);
            trust = trust(config);
            server = context(serverKeys);
            client = context(config.get(TLS.client.certFile()).isEmpty() ? serverKeys : keys(config, TLS.client));
            SSLParameters offered = server.getDefaultSSLParameters();
            protocols = Protocols.choose(config.get(TLS.protocols), offered.getProtocols());
            ciphers = new Ciphers(offered.getCipherSuites())
                    .choose(config.get(TLS.ciphersuites), config.get(TLS.ciphers));
        } catch (GeneralSecurityException | IOException | ConfigException e) {
            throw new ConfigException("Failed to configure TLS: " + e.getMessage());
        }
        prefersOwnCiphers = config.get(TLS.preferServerCiphers);
        resumesSessions = config.get(TLS.sessionCaching) && config.get(TLS.sessionCacheTimeout) > 0;
        server.getServerSessionContext().setSessionCacheSize(config.get(TLS.sessionCacheSize));
        server.getServerSessionContext().setSessionTimeout(config.get(TLS.sessionCacheTimeout));
    }

    SSLEngine accepting(Demand demand) {
        // The JDK has no switch for resuming, but a session and its ticket are good only in the context that made them.
        SSLEngine engine = engine(resumesSessions ? server : context(serverKeys));
        engine.setUseClientMode(false);
        switch (demand) {
            case YES -> engine.setNeedClientAuth(true);
            case OPTIONAL -> engine.setWantClientAuth(true);
            case NO -> {}
        }
        return engine;
    }

    SSLEngine connecting() {
        SSLEngine engine = engine(client);
        engine.setUseClientMode(true);
        return engine;
    }

    private SSLEngine engine(SSLContext context) {
        SSLEngine engine = context.createSSLEngine();
        SSLParameters parameters = new SSLParameters(ciphers, protocols);
        parameters.setUseCipherSuitesOrder(prefersOwnCiphers);
        engine.setSSLParameters(parameters);
        return engine;
    }

    private SSLContext context(KeyManager[] keys) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has TLS", e);
        }
    }

    static KeyManager[] keys(Config config, Identity identity) throws GeneralSecurityException, IOException {
        Path certFile = required(config, identity.certFile());
        Path keyFile = required(config, identity.keyFile());
        List<X509Certificate> chain = PemFiles.certificates(certFile);
        PrivateKey key = PemFiles.privateKey(keyFile, config.get(identity.keyFilePass()));
        if (!belongTogether(key, chain.getFirst())) {
            throw new ConfigException("the key in " + keyFile + " is not that of the certificate in " + certFile);
        }
        KeyStore store = emptyStore();
        store.setKeyEntry("key", key, NO_PASSWORD, chain.toArray(X509Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
            return false;
        }
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    case "DSA" -> "SHA256withDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        try {
            return signature.verify(signed);
        } catch (GeneralSecurityException ofAnotherSize) {
            return false;
        }
    }

    /** Only the configured authorities are trusted, never those of the system. */
    static TrustManager[] trust(Config config) throws GeneralSecurityException, IOException {
        Path file = config.file(TLS.caCertFile);
        Path directory = config.file(TLS.caCertDir);
        boolean checksPeers =
                config.get(TLS.authClients) != Demand.NO || config.get(TLS.replication) || config.get(TLS.cluster);
        if (checksPeers && file == null && directory == null) {
            throw new ConfigException(
                    "tls-auth-clients, tls-replication and tls-cluster need tls-ca-cert-file or" + " tls-ca-cert-dir");
        }
        List<X509Certificate> authorities = new ArrayList<>();
        if (file != null) {
            authorities.addAll(PemFiles.certificates(file));
        }
        if (directory != null) {
            authorities.addAll(PemFiles.hashedCertificates(directory));
        }
        KeyStore store = emptyStore();
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry("authority" + store.size(), authority);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** It never leaves memory. PKCS #12 would spend a long time on encrypting it, and insist on an ordered chain. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static Path required(Config config, Setting<String> setting) {
        Path file = config.file(setting);
        if (file == null) {
            throw new ConfigException("No " + setting + " configured");
        }
        return file;
    }
}
