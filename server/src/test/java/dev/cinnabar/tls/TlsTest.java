package dev.cinnabar.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.testing.Authority;
import dev.cinnabar.testing.Authority.Issued;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.Random;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String REFUSED = "-ERR CONFIG SET failed (possibly related to argument '%s') - Unable to"
            + " update TLS configuration. Check server logs.";

    @TempDir
    Path directory;

    private Authority authority;
    private Issued alice;
    private SSLContext known;
    private TestServer server;
    private RespClient admin;
    private int port;

    @BeforeEach
    void start() throws IOException {
        authority = new Authority(directory, "root");
        alice = authority.issue("alice");
        known = authority.client(alice);
        server = new TestServer(authority.settings().toArray(String[]::new));
        admin = server.connect();
        do {
            port = TestServer.freePort();
        } while (admin.call("CONFIG", "SET", "tls-port", port).isError());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void carriesPipelinesOfLargeValues() {
        byte[] noise = new byte[200_000];
        new Random(1).nextBytes(noise);
        String value = Base64.getEncoder().encodeToString(noise);
        try (RespClient client = connect(known)) {
            for (int i = 0; i < 10; i++) {
                client.queue("SET", "k", value + i);
                client.queue("GET", "k");
            }
            client.queue("QUIT");
            for (int i = 0; i < 10; i++) {
                assertThat(client.read()).hasToString("+OK");
                assertThat(client.read().text()).isEqualTo(value + i);
            }
            assertThat(client.read()).hasToString("+OK");
            assertThat(client.isClosedByServer()).isTrue();
        }
    }

    @Test
    void answersAClientThatStopsSendingWhileItsCertificateIsChecked() throws IOException {
        for (int count = 1; count <= 20; count++) {
            SSLContext withoutSession = authority.client(alice);
            try (Socket plain = new Socket(InetAddress.getLoopbackAddress(), port);
                    Socket secured = withoutSession.getSocketFactory().createSocket(plain, "localhost", port, false)) {
                plain.setTcpNoDelay(true);
                secured.getOutputStream().write("INCR n\r\n".getBytes(US_ASCII));
                plain.shutdownOutput();
                assertThat(secured.getInputStream()).hasContent(":" + count + "\r\n");
            }
        }
    }

    @Test
    void refusesPlainText() {
        try (RespClient plain = new RespClient(port)) {
            assertThatThrownBy(() -> plain.ask("PING")).isInstanceOf(UncheckedIOException.class);
        }
        TestServer.await("it is gone", () -> admin.ask("INFO clients").contains("connected_clients:1\r"));
    }

    @Test
    void demandsCertificatesAsSet() {
        SSLContext anonymous = authority.client(null);
        SSLContext forged = authority.client(new Authority(directory, "root").issue("alice"));
        assertThat(admits(known)).isTrue();
        assertThat(admits(anonymous)).isFalse();
        assertThat(admits(forged)).isFalse();
        set("tls-auth-clients", "optional");
        assertThat(admits(anonymous)).isTrue();
        assertThat(admits(forged)).isFalse();
        set("tls-auth-clients", "no");
        assertThat(admits(forged)).isTrue();
        set("tls-auth-clients", "yes");
        assertThat(admits(anonymous))
                .as("by resuming a session that had no certificate")
                .isFalse();
    }

    @Test
    void aCertificateCanNameTheUser() {
        set("tls-auth-clients-user", "CN", "requirepass", "secret");
        for (String rules : new String[] {"on >p +@all", "off"}) {
            admin.expect("ACL SETUSER alice " + rules + " -> +OK");
            try (RespClient client = connect(known)) {
                client.expect("ACL WHOAMI -> " + (rules.equals("off") ? "-NOAUTH Authentication required." : "alice"));
            }
        }
        assertThat(admin.ask("ACL LOG")).contains("reason, tls-cert, context, toplevel, object, , username, alice,");
        admin.expect("ACL SETUSER alice on -> +OK\nCONFIG SET tls-auth-clients-user off -> +OK");
        try (RespClient client = connect(known)) {
            client.expect("PING -> -NOAUTH Authentication required.");
        }
    }

    @Test
    void trustsOnlyTheHashedNamesInADirectory() throws IOException {
        set("tls-ca-cert-file", "", "tls-ca-cert-dir", directory);
        assertThat(admits(known)).isFalse();
        Files.createSymbolicLink(directory.resolve("0a1b2c3d.0"), authority.file());
        set("tls-ca-cert-dir", directory);
        assertThat(admits(known)).isTrue();
    }

    @Test
    void readsRenewedFilesWhenTheSameNameIsSet() throws IOException {
        Issued first = authority.issue("first");
        Issued second = authority.issue("second");
        set("tls-cert-file", first.certFile(), "tls-key-file", first.keyFile());
        try (RespClient old = connect(known)) {
            old.expect("PING -> +PONG");
            Files.copy(second.certFile(), first.certFile(), StandardCopyOption.REPLACE_EXISTING);
            assertThat(admin.call("CONFIG", "SET", "tls-cert-file", first.certFile()))
                    .hasToString(REFUSED.formatted("tls-cert-file"));
            assertThat(Tls.commonName(session())).isEqualTo("first");
            Files.copy(second.keyFile(), first.keyFile(), StandardCopyOption.REPLACE_EXISTING);
            set("tls-cert-file", first.certFile());
            assertThat(Tls.commonName(session())).isEqualTo("second");
            old.expect("PING -> +PONG");
        }
    }

    @Test
    void choosesVersionsAndCiphers() {
        set("tls-ciphersuites", "TLS_CHACHA20_POLY1305_SHA256");
        assertThat(session().getCipherSuite()).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
        set("tls-protocols", "tlsv1.1 TLSv1.2", "tls-ciphers", "ECDHE-ECDSA-AES128-GCM-SHA256:AESGCM");
        assertThat(session().getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384");
        set("tls-prefer-server-ciphers", "yes");
        assertThat(session().getCipherSuite()).isEqualTo("TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
        for (String name : new String[] {"tls-protocols", "tls-ciphers", "tls-ciphersuites", "tls-ca-cert-file"}) {
            assertThat(admin.call("CONFIG", "SET", name, "nonsense")).hasToString(REFUSED.formatted(name));
        }
        assertThat(session().getProtocol()).isEqualTo("TLSv1.2");
    }

    @Test
    void resumesSessionsOnlyIfAllowed() {
        set("tls-protocols", "TLSv1.2");
        assertThat(session().getId()).isEqualTo(session().getId());
        set("tls-session-caching", "no");
        assertThat(session().getId()).isNotEqualTo(session().getId());
    }

    @Test
    void thePortsCanTradePlaces() {
        int plain = server.port();
        assertThat(admin.ask("CONFIG SET tls-port " + plain)).contains("Unable to listen on this port");
        assertThat(admits(known)).isTrue();
        set("port", port, "tls-port", plain);
        port = plain;
        assertThat(admits(known)).isTrue();
        server.connect().expect("PING -> +PONG");
    }

    @Test
    void tellsAClientThatThereAreTooMany() {
        set("maxclients", 1);
        try (RespClient client = connect(known)) {
            assertThat(client.read()).hasToString("-ERR max number of clients reached");
        }
    }

    private void set(Object... namesAndValues) {
        Object[] command = new Object[namesAndValues.length + 2];
        command[0] = "CONFIG";
        command[1] = "SET";
        System.arraycopy(namesAndValues, 0, command, 2, namesAndValues.length);
        assertThat(admin.call(command)).hasToString("+OK");
    }

    private RespClient connect(SSLContext context) {
        return new RespClient(port, context.getSocketFactory());
    }

    private boolean admits(SSLContext context) {
        try (RespClient client = connect(context)) {
            return client.ask("PING").equals("+PONG");
        } catch (UncheckedIOException refused) {
            return false;
        }
    }

    private SSLSession session() {
        try (RespClient client = connect(known)) {
            client.expect("PING -> +PONG");
            return ((SSLSocket) client.socket()).getSession();
        }
    }
}
