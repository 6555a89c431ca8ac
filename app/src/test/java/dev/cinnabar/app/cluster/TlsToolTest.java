package dev.cinnabar.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsToolTest {
    @Test
    void checksTheServerAndShowsACertificate(@TempDir Path directory) throws Exception {
        String pem = writeSelfSigned(directory.resolve("both.pem")).toString();
        String port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = Integer.toString(probe.getLocalPort());
        }
        try (Workbench bench = new Workbench()) {
            bench.start("C", "tls-cert-file", pem, "tls-key-file", pem, "tls-ca-cert-file", pem, "tls-port", port);
            String call = "call 127.0.0.1:" + port + " PING --tls";
            String identity = " --cert " + pem + " --key " + pem;
            assertThat(bench.succeed(call + identity + " --cacert " + pem)).contains("PONG");
            assertThat(bench.succeed(call + identity + " --insecure")).contains("PONG");
            bench.fail(call + identity, "cannot connect");
            bench.fail(call + " --cacert " + pem, port);
            bench.fail(call + " --cacert " + directory.resolve("missing"), "cannot use TLS");
        }
    }

    private static Path writeSelfSigned(Path file)
            throws GeneralSecurityException, IOException, OperatorCreationException {
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X500Name name = new X500Name("CN=node");
        Date tomorrow = Date.from(Instant.now().plus(Duration.ofDays(1)));
        try (JcaPEMWriter pem = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            pem.writeObject(new JcaX509v3CertificateBuilder(
                            name, BigInteger.ONE, Date.from(Instant.EPOCH), tomorrow, name, keys.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
            pem.writeObject(new JcaPKCS8Generator(keys.getPrivate(), null));
        }
        return file;
    }
}
