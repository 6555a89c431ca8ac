package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Peers;
import dev.cinnabar.app.proxy.Pools;
import dev.cinnabar.app.proxy.TextClient;
import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.app.proxy.memcached.RequestParser.Outcome;
import dev.cinnabar.app.proxy.settings.ProxyFile;
import dev.cinnabar.engine.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A pool of three real Memcached servers. */
@Tag("peer")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MemcachedTest {
    private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 20_000);
    private static final String MARK = "set mark 0 0 4\r\nMARK\r\nget mark\r\n";
    private static final String MARKED = "STORED\r\nVALUE mark 0 4\r\nMARK\r\nEND\r\n";

    private final Pools pools = new Pools(1, Proxy.DEFAULT_BUFFER_BYTES, Transport.NIO, System.getLogger("proxy"));
    private Peers peers;
    private Path door;
    private String file;

    @BeforeEach
    void start(@TempDir Path directory) throws Exception {
        peers = new Peers(directory);
        door = directory.resolve("door");
        file = "cache:\n  listen: " + door + "\n  hash: murmur\n  servers:\n";
        for (String name : new String[] {"a", "b", "END"}) {
            file += "   - " + peers.memcachedSocket() + ":1 " + name + "\n";
        }
        pools.follow(ProxyFile.parse(file));
    }

    @AfterEach
    void stop() {
        pools.close();
        peers.close();
    }

    private String replies(String requests) throws IOException {
        try (TextClient client = TextClient.to(door)) {
            return client.send(requests + "quit\r\n").readAll();
        }
    }

    @Test
    void answersAsOneServerWould() throws Exception {
        try (TextClient alone = TextClient.to(peers.memcachedSocket());
                TextClient pool = TextClient.to(door)) {
            for (int seed = 0; seed < ROUNDS / 100; seed++) {
                String requests =
                        Stream.generate(new Requests(seed)::valid).limit(20).collect(joining()) + MARK;
                // Memcached reports some errors in spite of noreply.
                assertThat(pool.send(requests).readThrough(MARKED).replaceAll("CLIENT_ERROR cannot incr.*\r\n", ""))
                        .as("seed %d", seed)
                        .isEqualTo(alone.send(requests)
                                .readThrough(MARKED)
                                .replaceAll("CLIENT_ERROR cannot incr.*\r\n", ""));
            }
        }
    }

    @Test
    void longValuesPassWhole() throws IOException {
        Random random = new Random(1);
        try (TextClient client = TextClient.to(door)) {
            for (int round = 0; round < 30; round++) {
                byte[] noise = new byte[1000 + random.nextInt(1 << random.nextInt(12, 17))];
                random.nextBytes(noise);
                String data = HexFormat.of().formatHex(noise);
                String requests = "set a 0 0 #\r\n@\r\nset b 0 0 # noreply\r\n@\r\nget a\r\nget b\r\nget b a\r\n";
                String replies =
                        "STORED\r\n<a>END\r\n<b>END\r\n<b><a>END\r\n".replaceAll("<(.)>", "VALUE $1 0 #\r\n@\r\n");
                client.send(requests.replace("#", "" + data.length()).replace("@", data) + MARK);
                assertThat(client.readThrough(MARKED).replace(data, "@"))
                        .as("round %d", round)
                        .isEqualTo(replies.replace("#", "" + data.length()) + MARKED);
            }
        }
    }

    /** One reply too many or too few would go to the wrong client. */
    @Test
    void whateverIsForwardedDrawsOneReply() throws Exception {
        try (TextClient client = TextClient.to(door)) {
            for (int seed = 0; seed < ROUNDS; seed++) {
                String request = new Requests(seed).mangled() + "\r\n";
                RequestParser parser = new RequestParser();
                Outcome outcome = parser.parse(request.getBytes(ISO_8859_1), 0, request.length());
                if (outcome == Outcome.SINGLE || outcome == Outcome.SEVERAL) {
                    String replies = client.send(request.substring(0, parser.end()) + MARK)
                            .readThrough(MARKED);
                    assertThat(
                                    parser.isNoreply()
                                            ? 0
                                            : new ReplyFramer((_, _, _, _) -> {})
                                                    .frame(replies.getBytes(ISO_8859_1), 0, replies.length()))
                            .as("seed %d", seed)
                            .isEqualTo(replies.length() - MARKED.length());
                }
            }
        }
        assertThat(pools.proxy().pools().getFirst().backends())
                .allMatch(server -> server.counts().get(Backend.Count.SERVER_ERR)
                                + server.counts().get(Backend.Count.SERVER_EOF)
                        == 0);
    }

    /** twemproxy gives the values out of order when some keys are missing. */
    @Test
    void joinedGetsFindTheirValuesBehindAnotherProxy() throws Exception {
        Path inner = door.resolveSibling("inner");
        peers.twemproxy(file.replace(door.toString(), inner.toString()), inner);
        String outer = "cache: {listen: " + door + ", servers: ['" + inner + ":1']}";
        for (String yaml : List.of(file, outer)) {
            pools.follow(ProxyFile.parse(yaml));
            StringBuilder requests = new StringBuilder();
            StringBuilder expected = new StringBuilder();
            for (int key = 100; key < 300; key += 2) {
                requests.append("set " + key + " 0 0 3 noreply\r\n" + key + "\r\n");
            }
            new Random(1).ints(3000, 100, 300).forEach(key -> {
                requests.append("get " + key + "\r\n");
                expected.append(key % 2 == 0 ? "VALUE " + key + " 0 3\r\n" + key + "\r\nEND\r\n" : "END\r\n");
            });
            assertThat(replies(requests.toString())).isEqualTo(expected.toString());
            assertThat(pools.proxy().pools().getFirst().backends().stream()
                            .mapToLong(server -> server.counts().get(Backend.Count.REQUESTS))
                            .sum())
                    .isEqualTo(3100);
        }
    }

    @Test
    void passesCasTokensAndOddKeysOn() throws IOException {
        String[] found = replies("set noreply 5 0 1 noreply\r\nx\r\ngets none noreply\r\n")
                .split("\\s+", -1);
        assertThat(found).startsWith("VALUE", "noreply", "5", "1");
        String swap = "cas noreply 0 0 1 " + found[4] + "\r\ny\r\n";
        assertThat(replies(swap + swap + "delete noreply\r\n")).isEqualTo("STORED\r\nEXISTS\r\nDELETED\r\n");
    }

    @Test
    void carriesLargeValuesAndLongGets() throws IOException {
        String fits = "x".repeat(900_000);
        String keys =
                IntStream.range(0, 20_000).mapToObj(number -> " none" + number).collect(joining());
        assertThat(replies("set a 0 0 1800000\r\n" + fits + fits + "\r\nset b 0 0 900000\r\n" + fits + "\r\nget" + keys
                        + " b\r\n"))
                .isEqualTo("SERVER_ERROR object too large for cache\r\nSTORED\r\nVALUE b 0 900000\r\n" + fits
                        + "\r\nEND\r\n");
    }

    @Test
    void goesOnAfterABadRequestUnlessDataMayFollow() throws IOException {
        assertThat(replies("flush_all\r\nincr k x\r\nget k\r\n"))
                .isEqualTo("ERROR\r\nCLIENT_ERROR bad command line format\r\nEND\r\n");
        assertThat(replies("set k x 0 5\r\nget k\r\n")).isEqualTo("CLIENT_ERROR bad command line format\r\n");
        assertThat(replies("set k 0 0 1\r\nxyz\r\nget k\r\n")).isEqualTo("CLIENT_ERROR bad data chunk\r\n");
        assertThat(replies("\u0080\0\0")).contains("binary");
    }

    @Test
    void aDeadServerFailsItsOwnKeysUntilItIsEjected() throws IOException {
        peers.stopLast();
        String each =
                IntStream.range(0, 30).mapToObj(key -> "get k" + key + "\r\n").collect(joining());
        String all = IntStream.range(0, 30).mapToObj(key -> " k" + key).collect(joining("", "get", "\r\n"));
        assertThat(replies(each).lines()).hasSize(30).contains("END").anyMatch(line -> line.startsWith("SERVER_ERROR"));
        assertThat(replies(all).lines()).singleElement().asString().startsWith("SERVER_ERROR server END failed");
        assertThat(replies(each.replace("get", "delete").replace("\r", " noreply\r")))
                .isEmpty();
        pools.follow(ProxyFile.parse(file + "  auto_eject_hosts: true\n  server_failure_limit: 1\n"));
        while (!replies(all).equals("END\r\n")) {
            Thread.onSpinWait();
        }
        assertThat(replies(each)).isEqualTo("END\r\n".repeat(30));
    }
}
