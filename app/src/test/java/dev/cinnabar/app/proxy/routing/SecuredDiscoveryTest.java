package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.TestProxy.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.ReplicatedGroup;
import dev.cinnabar.app.SelfSigned;
import dev.cinnabar.app.proxy.Talk;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The file's address for s0 is always a decoy's, so a key from the true primary shows that discovery has worked. */
class SecuredDiscoveryTest extends Rig {
    private final Logger logger = Logger.getLogger("test");
    private final Queue<String> log = new ConcurrentLinkedQueue<>();
    private String pem;

    @BeforeEach
    void start() throws Exception {
        pem = SelfSigned.write(directory.resolve("both.pem")).toString();
        logger.setFilter(record -> !log.add(record.getMessage()));
        closeLater(() -> logger.setFilter(null));
    }

    @Test
    void sentinelsAndServersHaveTheirOwnPasswords() {
        Cinnabar sentinel = watch(Cinnabar.embedded(), server("requirepass", "inner"));
        sentinel.call("SENTINEL", "SET", "s0", "auth-pass", "inner");
        sentinel.call("ACL", "SETUSER", "ann", "on", ">hers", "&*", "+@all");
        sentinel.call("ACL", "SETUSER", "default", "resetpass", ">sécret");
        int decoy = server("requirepass", "inner");
        talk(decoy).pipeline("AUTH inner", "SET k decoy");
        String keys = "redis_auth: inner, sentinels: ['127.0.0.1:" + sentinel.port() + "']";

        for (String login : List.of("sentinel_auth: sécret", "sentinel_user: ann, sentinel_auth: hers")) {
            assertThat(talk(proxy(pool(keys + ", " + login, decoy))).pipeline("AUTH inner", "GET k"))
                    .endsWith("nil");
        }
        await(
                "both listen",
                () -> sentinel.call("CLIENT", "LIST", "TYPE", "pubsub")
                                .text()
                                .lines()
                                .count()
                        == 2);
        assertThat(log).noneMatch(line -> line.contains("Sentinel"));

        int proxy = proxy(pool(keys, decoy));
        Talk client = talk(proxy);
        assertThat(client.pipeline("AUTH inner", "GET k")).endsWith("decoy");
        assertThat(log).anyMatch(line -> line.contains("cannot ask a Sentinel") && line.contains("NOAUTH"));
        reload(proxy, pool(keys + ", sentinel_auth: mistaken", decoy));
        assertThat(client.call("GET k")).isEqualTo("decoy");
        assertThat(log).anyMatch(line -> line.contains("cannot ask a Sentinel") && line.contains("WRONGPASS"));
        reload(proxy, pool(keys + ", sentinel_auth: sécret", decoy));
        await("it has followed", () -> client.call("GET k").equals("nil"));
        assertThat(log).noneMatch(line -> line.matches("(?s).*(inner|hers|cret|mistaken).*"));
    }

    /** A server that does not know a command quotes its arguments. */
    @Test
    void aRefusalOfAuthDoesNotPutThePasswordInTheLog() {
        int odd =
                keep(Cinnabar.embedded().configure("rename-command AUTH LOGIN").start());
        proxy(pool("sentinel_auth: hidden, sentinels: ['127.0.0.1:" + odd + "']", server()));
        assertThat(log).anyMatch(line -> line.contains("refused AUTH")).noneMatch(line -> line.contains("hidden"));
    }

    @Test
    void aNameThatNoSentinelKnowsIsLoggedOnce() {
        int known = server();
        int unknown = server();
        int sentinel = keep(watch(Cinnabar.embedded(), known));
        String keys = "sentinels: ['127.0.0.1:" + sentinel + "']";
        int proxy = proxy(pool(keys, known, unknown));
        reload(proxy, pool(keys + ", timeout: 9000", known, unknown));
        stop(sentinel);
        proxy(pool(keys, known, unknown));
        assertThat(log)
                .filteredOn(line -> line.contains("no Sentinel knows"))
                .containsExactly("Pool p: no Sentinel knows of a primary named 's1', so it will not fail over");
    }

    @Test
    void sentinelsAreAskedAndHeardOverTls() throws IOException {
        int primary = freePort();
        keep(withTls(primary).start());
        int decoy = freePort();
        closeLater(withTls(decoy).start()).call("SET", "k", "decoy");
        int ports = firstOfTwoFreePorts();
        Cinnabar sentinel = watch(withTls(ports), primary);
        Talk client = talk(proxy(pool(serverTls(pem, "") + sentinelAt(ports + 1), decoy)));
        assertThat(client.call("GET k")).isEqualTo("nil");
        await(
                "it listens",
                () -> !sentinel.call("CLIENT", "LIST", "TYPE", "pubsub").text().isBlank());

        sentinel.call("SENTINEL", "REMOVE", "s0");
        sentinel.call("SENTINEL", "MONITOR", "s0", "127.0.0.1", decoy, 1);
        await("it has followed", () -> client.call("GET k").equals("decoy"));
    }

    @Test
    void aSentinelIsNotBelievedUnlessItMeetsAllTermsOfTls() throws Exception {
        int ports = firstOfTwoFreePorts();
        watch(withTls(ports).set("tls-protocols", "TLSv1.2"), ports);
        String stranger = SelfSigned.write(directory.resolve("other.pem")).toString();
        for (String tls : List.of(serverTls(stranger, ""), serverTls(pem, ", protocols: TLSv1.3"))) {
            int proxy = proxy(pool(tls + sentinelAt(ports + 1), ports));
            assertThat(log).as(tls).anyMatch(line -> line.contains("cannot ask a Sentinel"));
            stop(proxy);
            log.clear();
        }
    }

    @Test
    void aClustersSlotsAreLearntOverTlsAndWithItsPassword() throws IOException {
        int seed = firstOfTwoFreePorts();
        List<Cinnabar> nodes = closeLater(
                        withTls(seed).set("requirepass", "inner").startCluster(2, 0))
                .nodes();
        Talk client = talk(proxy("redis: true, cluster: true, redis_auth: inner, %s, servers: ['%s']"
                .formatted(serverTls(pem, ""), line(seed, 0))));
        assertThat(client.pipeline("AUTH inner", "MSET a 1 b 2", "MGET a b")).containsExactly("+OK", "+OK", "[1, 2]");
        assertThat(nodes).allMatch(node -> node.call("DBSIZE").integer() == 1);
    }

    /** Starts a Sentinel that knows the server on this port as s0. */
    private Cinnabar watch(Cinnabar.Builder settings, int port) {
        ReplicatedGroup group = closeLater(settings.startReplicated(0, 1));
        Cinnabar sentinel = group.sentinels().getFirst();
        sentinel.call("SENTINEL", "REMOVE", group.name());
        sentinel.call("SENTINEL", "MONITOR", "s0", "127.0.0.1", port, 1);
        return sentinel;
    }

    /** The second member of a group takes the next port. */
    private Cinnabar.Builder withTls(int port) {
        return Cinnabar.embedded()
                .set("tls-port", "" + port)
                .set("tls-cert-file", pem)
                .set("tls-key-file", pem)
                .set("tls-ca-cert-file", pem)
                .set("tls-replication", "yes");
    }

    private String serverTls(String authority, String further) {
        return "server_tls: {cert_file: '%s', key_file: '%s', ca_cert_file: '%s'%s}"
                .formatted(pem, pem, authority, further);
    }

    private static String sentinelAt(int port) {
        return ", sentinels: ['127.0.0.1:" + port + "']";
    }

    private static int firstOfTwoFreePorts() throws IOException {
        while (true) {
            int first = freePort();
            try (var _ = new ServerSocket(first + 1, 1, InetAddress.getLoopbackAddress())) {
                return first;
            } catch (BindException taken) {
                // Another pair will do.
            }
        }
    }
}
