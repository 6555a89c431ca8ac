package dev.cinnabar.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.config.Config;
import dev.cinnabar.testing.Authority;
import dev.cinnabar.testing.Authority.Issued;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaMiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links between nodes, and the files behind them, with no server and no socket. */
class LinksTest {
    @TempDir
    Path directory;

    private Authority authority;
    private Config config;

    @BeforeEach
    void configure() {
        authority = new Authority(directory, "root");
        config = configOf(authority);
    }

    @Test
    void anOutgoingLinkShowsTheClientCertificateOrElseTheServers() {
        assertThat(nameSeenBy(config, config)).isEqualTo("server");
        Issued client = authority.issue("replica", "Ed25519");
        config.set("tls-client-cert-file", client.certFile().toString());
        config.set("tls-client-key-file", client.keyFile().toString());
        assertThat(nameSeenBy(config, config)).isEqualTo("replica");
    }

    @Test
    void bothEndsCheckTheOther() {
        Config stranger = configOf(new Authority(directory, "root"))
                .set("tls-ca-cert-file", authority.file().toString());
        config.set("tls-auth-clients", "no");
        assertThatThrownBy(() -> nameSeenBy(config, stranger)).isInstanceOf(DecoderException.class);
        assertThatThrownBy(() -> nameSeenBy(stranger, config)).isInstanceOf(DecoderException.class);
    }

    @Test
    void readsKeysInEveryForm() throws Exception {
        var provider = new BouncyCastleProvider();
        char[] passphrase = "s3cr\u00e9t".toCharArray();
        Issued issued = authority.issue("old", "RSA");
        PrivateKey key = issued.keys().getPrivate();
        var legacy = new JcePEMEncryptorBuilder("AES-256-CBC").setProvider(provider);
        var modern = new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                .setPRF(PKCS8Generator.PRF_HMACSHA256)
                .setProvider(provider);
        Path both = authority.write(key, issued.certificate());
        config.set("tls-cert-file", both.toString()).set("tls-key-file", both.toString());
        assertThat(nameSeenBy(config, config)).isEqualTo("old");
        for (Object encrypted : List.of(
                new JcaMiscPEMGenerator(key, legacy.build(passphrase)),
                new JcaPKCS8Generator(key, modern.setPassword(passphrase).build()))) {
            config.set("tls-key-file", authority.write(encrypted).toString());
            for (String wrong : List.of("", "hunter2")) {
                assertThatThrownBy(tls(config.set("tls-key-file-pass", wrong))::load)
                        .hasMessageEndingWith("its passphrase is missing or wrong");
            }
            assertThat(nameSeenBy(config.set("tls-key-file-pass", new String(passphrase)), config))
                    .isEqualTo("old");
        }
    }

    @Test
    void namesWhatIsWrong() throws Exception {
        Path garbled = Files.writeString(
                directory.resolve("garbled"), "-----BEGIN CERTIFICATE-----\n?\n-----END CERTIFICATE-----\n");
        assertRefused("tls-cert-file", "", "No tls-cert-file configured");
        assertRefused("tls-cert-file", directory.resolve("none"), "none: No such file or directory");
        assertRefused("tls-cert-file", garbled, "can't read " + garbled);
        assertRefused("tls-cert-file", authority.issue("a").keyFile(), "no PEM certificate in");
        assertRefused("tls-key-file", authority.file(), "no PEM private key in");
        assertRefused("tls-key-file", authority.issue("a").keyFile(), "is not that of the certificate");
        assertRefused("tls-client-cert-file", authority.file(), "No tls-client-key-file configured");
        assertRefused("tls-ca-cert-file", "", "need tls-ca-cert-file or tls-ca-cert-dir");
        assertRefused("tls-protocols", "TLSv1", "names none of the JDK's versions");
        assertRefused("tls-ciphers", "DEFAULT@SECLEVEL=3", "cannot honour @SECLEVEL=3");
    }

    @Test
    void aFailureDoesNotQuotePlainText() {
        EmbeddedChannel incoming = new EmbeddedChannel(tls(config).acceptingClient(Runnable::run));
        assertThatThrownBy(() -> incoming.writeInbound(Unpooled.copiedBuffer("AUTH s3cret\r\n", US_ASCII)))
                .satisfies(failure -> assertThat(Tls.explain(failure)).isEqualTo("it does not speak TLS"));
    }

    @Test
    void followsCipherLists() {
        String modern = "TLS_AES_128_GCM_SHA256";
        String gcm = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256";
        String cbc = "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA";
        String dhe = "TLS_DHE_RSA_WITH_AES_256_GCM_SHA384";
        Ciphers ciphers = new Ciphers(new String[] {modern, gcm, cbc, dhe});
        assertThat(ciphers.choose("", "DEFAULT:!MEDIUM:!aNULL")).containsExactly(modern, gcm, cbc, dhe);
        assertThat(ciphers.choose("", "EDH+AESGCM, EECDH+AESGCM")).containsExactly(modern, dhe, gcm);
        assertThat(ciphers.choose("", "!SHA1:ALL:-aRSA:DHE-RSA-AES256-GCM-SHA384"))
                .containsExactly(modern, dhe);
        assertThat(ciphers.choose("", "HIGH:+ECDSA")).containsExactly(modern, gcm, dhe, cbc);
        assertThat(ciphers.choose("", "HIGH:@STRENGTH")).containsExactly(modern, cbc, dhe, gcm);
    }

    private void assertRefused(String name, Object value, String cause) {
        assertThatThrownBy(tls(configOf(authority).set(name, value.toString()))::load)
                .hasMessageContaining(cause);
    }

    private static Config configOf(Authority authority) {
        Config config = Config.defaults().set("tls-replication", "yes");
        List<String> settings = authority.settings();
        for (int i = 0; i < settings.size(); i += 2) {
            config.set(settings.get(i), settings.get(i + 1));
        }
        return config;
    }

    private static Tls tls(Config config) {
        return new Tls(config, System.getLogger("test"));
    }

    private static String nameSeenBy(Config accepting, Config connecting) {
        SslHandler acceptor = tls(accepting).acceptingNode(Runnable::run);
        EmbeddedChannel incoming = new EmbeddedChannel(acceptor);
        EmbeddedChannel outgoing = new EmbeddedChannel(tls(connecting).connecting(Runnable::run));
        for (int round = 0; round < 5; round++) {
            carry(outgoing, incoming);
            carry(incoming, outgoing);
        }
        assertThat(acceptor.handshakeFuture().isSuccess()).isTrue();
        return Tls.commonName(acceptor.engine().getSession());
    }

    private static void carry(EmbeddedChannel from, EmbeddedChannel to) {
        for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            to.writeInbound(bytes);
        }
    }
}
