package dev.cinnabar.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority made up on the spot, which keeps its PEM files in a directory. */
public final class Authority {
    /** A certificate with its key. */
    public record Issued(X509Certificate certificate, KeyPair keys, Path certFile, Path keyFile) {}

    private final Path directory;
    private final X500Name subject;
    private final KeyPair keys = newKeys("EC");
    private final Issued own;
    private int serial;

    public Authority(Path directory, String name) {
        this.directory = directory;
        subject = new X500Name("CN=" + name);
        own = sign(subject, keys);
    }

    public Path file() {
        return own.certFile;
    }

    public Issued issue(String commonName) {
        return issue(commonName, "EC");
    }

    public Issued issue(String commonName, String keyAlgorithm) {
        return sign(new X500Name("O=Tests,CN=" + commonName), newKeys(keyAlgorithm));
    }

    /** Names and values in turn, for a server with a new certificate that trusts this authority. */
    public List<String> settings() {
        Issued server = issue("server");
        return List.of(
                "tls-cert-file", server.certFile.toString(),
                "tls-key-file", server.keyFile.toString(),
                "tls-ca-cert-file", file().toString());
    }

    /** For a client that trusts this authority, and shows the certificate unless that is null. */
    public SSLContext client(Issued identity) {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setCertificateEntry("authority", own.certificate);
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            if (identity != null) {
                store.setKeyEntry(
                        "key", identity.keys.getPrivate(), new char[0], new X509Certificate[] {identity.certificate});
            }
            KeyManagerFactory shown = KeyManagerFactory.getInstance("SunX509");
            shown.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(shown.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Writes anything that Bouncy Castle can put as PEM to a new file. */
    public Path write(Object... blocks) {
        try {
            Path file = Files.createTempFile(directory, "tls", ".pem");
            try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
                for (Object block : blocks) {
                    writer.writeObject(block);
                }
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Issued sign(X500Name name, KeyPair pair) {
        Date from = Date.from(Instant.now().minus(Duration.ofDays(1)));
        Date to = Date.from(Instant.now().plus(Duration.ofDays(1)));
        try {
            X509Certificate certificate = new JcaX509CertificateConverter()
                    .getCertificate(new JcaX509v3CertificateBuilder(
                                    subject, BigInteger.valueOf(++serial), from, to, name, pair.getPublic())
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(name.equals(subject)))
                            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
            return new Issued(
                    certificate, pair, write(certificate), write(new JcaPKCS8Generator(pair.getPrivate(), null)));
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static KeyPair newKeys(String algorithm) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(
                    switch (algorithm) {
                        case "RSA" -> 2048;
                        case "EC" -> 256;
                        default -> 255;
                    });
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
