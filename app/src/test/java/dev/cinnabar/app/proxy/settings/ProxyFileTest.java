package dev.cinnabar.app.proxy.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.proxy.placement.Distribution;
import dev.cinnabar.app.proxy.placement.Hash;
import dev.cinnabar.app.proxy.placement.Scheme;
import dev.cinnabar.app.proxy.settings.PoolSettings.Ejection;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.TlsSettings.Demand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyFileTest {
    private static final String LEAST = """
            a:
              listen: 127.0.0.1:22121
              servers:
               - 127.0.0.1:6379:1
            """;
    private static final String FULL = """
            sessions:
              listen: /run/my proxy.sock 0660
              hash: crc32a
              hash_tag: "{}"
              distribution: modula
              timeout: 400
              backlog: 1024
              client_connections: 70
              redis: true
              redis_auth: 0123
              redis_db: 3
              tcpkeepalive: true
              reuseport: true
              preconnect: TRUE
              auto_eject_hosts: true
              server_connections: 4
              server_retry_timeout: 2000
              server_failure_limit: 5
              servers:
               - 127.0.0.1:6379:2 zoë
            """;

    @TempDir
    Path directory;

    private static PoolSettings pool(String yaml) {
        return ProxyFile.parse(yaml).getFirst();
    }

    @Test
    void hasTwemproxysDefaults() {
        PoolSettings pool = pool(LEAST);
        assertThat(pool.redis()).isFalse();
        assertThat(pool.scheme()).isEqualTo(new Scheme(Hash.FNV1A_64, "", Distribution.KETAMA, false));
        assertThat(pool.ejection()).isEqualTo(new Ejection(false, 2, 30_000));
        assertThat(pool.front().backlog()).isEqualTo(512);
        assertThat(pool.front().passwords()).isEmpty();
        assertThat(pool.back().timeoutMillis()).isZero();
        assertThat(pool.back().connections()).isOne();
    }

    @Test
    void readsEveryKeyOfTwemproxy() {
        PoolSettings pool = pool(FULL);
        Login login = new Login(null, "0123");
        assertThat(pool.front())
                .isEqualTo(new PoolSettings.Front(
                        new Endpoint("/run/my proxy.sock", 0),
                        0b110_110_000,
                        1024,
                        true,
                        true,
                        70,
                        Map.of("default", login),
                        null));
        assertThat(pool.back()).isEqualTo(new PoolSettings.Back(400, 4, true, 3, login, null));
        assertThat(pool.ejection()).isEqualTo(new Ejection(true, 5, 2000));
        assertThat(pool.scheme()).isEqualTo(new Scheme(Hash.CRC32A, "{}", Distribution.MODULA, false));
        assertThat(pool.servers()).containsExactly(new ServerSettings("zoë", new Endpoint("127.0.0.1", 6379), 2));
    }

    @Test
    void readsUsersAndTlsAndPrintsNoSecret() {
        PoolSettings pool = pool(LEAST + """
                  redis: true
                  redis_user: proxy
                  redis_auth: secret1
                  users: {default: secret2, ann: secret3}
                  tls: {cert_file: c.pem, key_file: k.pem, key_file_pass: secret4}
                  server_tls: {ca_cert_file: ca.pem}
                  sentinels: ["[::1]:26379"]
                  sentinel_auth: secret5
                  replica_reads: true
                """);
        assertThat(pool.front().passwords())
                .isEqualTo(Map.of("default", new Login(null, "secret2"), "ann", new Login("ann", "secret3")));
        assertThat(pool.back().login()).isEqualTo(new Login("proxy", "secret1"));
        assertThat(pool.front().tls().toConfig().get(Settings.TLS.authClients)).isEqualTo(Demand.NO);
        assertThat(pool.back().tls().toConfig().get(Settings.TLS.caCertFile)).isEqualTo("ca.pem");
        assertThat(pool.discovery().sentinels()).containsExactly(new Endpoint("::1", 26_379));
        assertThat(pool.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cache.example:11211:1 | cache.example
            cache.example:11212:1 | cache.example:11212
            cache.example:011212:1 | cache.example:011212
            ::1:6379:1 | ::1:6379
            /run/redis.sock:3 | /run/redis.sock:
            /run/redis.sock:3 a:b | a:b
            """)
    void namesAServerAsTwemproxyDoes(String line, String name) {
        ServerSettings server = ServerSettings.parse(line);
        assertThat(server.name()).isEqualTo(name);
        assertThat(ServerSettings.parse(server.toString())).isEqualTo(server);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `  hash: sha1` | key 'hash': 'sha1' is not one of one_at_a_time, md5,
            `  hash_tag: {}` | key 'hash_tag': expected one value; quote it
            `  hash_tag: "{"` | key 'hash_tag': it must be two bytes
            `  timeout: 1s` | key 'timeout': the value '1s' is not a whole number
            `  timeout: 99999999999` | key 'timeout': the value 99999999999 is not between 0 and 2147483647
            `  timeout:` | key 'timeout': the value is missing
            `  timout: 5` | key 'timout': there is no such key; there are auto_eject_hosts,
            `  server_connections: 0` | key 'server_connections': the value 0 is not between 1 and
            `  server_connections: 2000000000` | key 'server_connections': the value 2000000000 is not between 1 and 1024
            `  redis: yes` | key 'redis': 'yes' is neither true nor false
            `  redis_auth: x` | key 'redis_auth': it needs 'redis: true'
            `  listen: 127.0.0.1:1` | key 'listen': it is given twice
            `  tls: {key_file: k}` | key 'tls', key 'cert_file': it is missing
            `  server_tls: {ca: k}` | key 'server_tls', key 'ca_cert_file': it is missing
            `  server_tls: {ca_cert_file: c, key_file: k}` | key 'server_tls', key 'key_file': it needs cert_file
            `   - 127.0.0.1:6380` | key 'servers': '127.0.0.1:6380' is not of the form host:port:weight
            `   - 127.0.0.1:6380:0` | key 'servers': the weight 0 is not between 1 and
            `   - 127.0.0.1:70000:1` | key 'servers': the port 70000 is not between 1 and 65535
            `   - "/a\\0b:1"` | key 'servers': an address cannot have a control character
            `   - 127.0.0.1:6379:2` | key 'servers': two servers have the name '127.0.0.1:6379'
            """)
    void namesTheLineThePoolTheKeyAndTheCause(String line, String complaint) {
        assertThatThrownBy(() -> ProxyFile.parse(LEAST + line))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("text:5: pool 'a', " + complaint);
    }

    @Test
    void refusesFaultsOfTheWhole() {
        Map.of(
                        "# nothing",
                        "it has no pools",
                        LEAST + LEAST,
                        "pool 'a': it is given twice",
                        LEAST + LEAST.replace("a:", "b:"),
                        "pool 'b', key 'listen': pool 'a' has the same address",
                        "a: {listen: 'h:1'}",
                        "pool 'a', key 'servers': it is missing",
                        LEAST + "  redis: true\n  cluster: true\n  hash: md5",
                        "key 'hash': a Cluster places its keys itself",
                        LEAST + "  redis_auth: secret: x",
                        "text:5: not YAML",
                        LEAST + "  redis_auth: *secret",
                        "quote a value that starts with *",
                        LEAST + "  redis_auth: !secret!x",
                        "quote a value that starts with *",
                        "a: " + "[".repeat(100_000),
                        "nested too deeply")
                .forEach((yaml, complaint) -> assertThatThrownBy(() -> ProxyFile.parse(yaml))
                        .hasMessageContaining(complaint)
                        .hasMessageNotContaining("secret"));
    }

    @Test
    void readsFilesFromWindowsAndRefusesUnknownEncodings() throws IOException {
        Path file = directory.resolve("pools.yml");
        List<PoolSettings> expected = ProxyFile.parse(FULL);
        assertThat(ProxyFile.read(Files.writeString(file, "\uFEFF" + FULL.replace("\n", "\r\n"))))
                .isEqualTo(expected);
        assertThat(ProxyFile.read(Files.writeString(file, FULL, UTF_16))).isEqualTo(expected);
        Files.writeString(file, FULL, ISO_8859_1);
        assertThatThrownBy(() -> ProxyFile.read(file)).hasMessageContaining("it is not UTF-8");
    }
}
