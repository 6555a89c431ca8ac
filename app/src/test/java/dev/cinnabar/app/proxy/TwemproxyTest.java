package dev.cinnabar.app.proxy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.app.proxy.placement.Hash;
import dev.cinnabar.app.proxy.settings.ProxyFile;
import dev.cinnabar.app.proxy.statistics.Statistics;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.engine.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Both proxies stand in front of the same servers with the same file, and each must find what the other wrote. Every round
 * writes a value of its own, so a key on the wrong server reads as missing or stale.
 */
@Tag("peer")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TwemproxyTest {
    private static final long SEED = 10;
    private static final int KEYS = 1500;
    private static final int KEYS_AT_ONCE = 100;

    enum Kind {
        REDIS,
        MEMCACHED;

        String write(String key, String value) {
            return this == REDIS
                    ? "*3\r\n" + bulk("SET") + bulk(key) + bulk(value)
                    : "set " + key + " 0 0 " + value.length() + "\r\n" + value + "\r\n";
        }

        String written() {
            return this == REDIS ? "+OK\r\n" : "STORED\r\n";
        }

        String read(List<String> keys) {
            if (this == MEMCACHED) {
                return "get " + String.join(" ", keys) + "\r\n";
            }
            return "*" + (keys.size() + 1) + "\r\n" + bulk(keys.size() == 1 ? "GET" : "MGET")
                    + keys.stream().map(Kind::bulk).collect(joining());
        }

        String found(List<String> keys, String value) {
            if (this == REDIS) {
                return (keys.size() == 1 ? "" : "*" + keys.size() + "\r\n")
                        + bulk(value).repeat(keys.size());
            }
            return keys.stream()
                    .map(key -> "VALUE " + key + " 0 " + value.length() + "\r\n" + value + "\r\n")
                    .collect(joining("", "", "END\r\n"));
        }

        private static String bulk(String text) {
            return "$" + text.length() + "\r\n" + text + "\r\n";
        }
    }

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void eachFindsTheKeysOfTheOther(Kind kind) throws Exception {
        try (Peers peers = new Peers(directory);
                Pools ours = new Pools(2, Proxy.DEFAULT_BUFFER_BYTES, Transport.NIO, System.getLogger("proxy"))) {
            List<String> addresses = new ArrayList<>();
            addresses.add((kind == Kind.REDIS ? peers.redisSocket() : peers.memcachedSocket()).toString());
            for (int server = 0; server < 4; server++) {
                addresses.add("127.0.0.1:" + (kind == Kind.REDIS ? peers.redisPort() : peers.memcachedPort()));
            }
            Map<String, String> pools = pools(addresses);
            int statistics = peers.twemproxy(file(kind, pools, "theirs"), socket("theirs", "many"));
            ours.follow(ProxyFile.parse(file(kind, pools, "ours")));
            List<String> keys = keys(kind);
            for (String pool : pools.keySet()) {
                try (TextClient old = TextClient.to(socket("theirs", pool));
                        TextClient fresh = TextClient.to(socket("ours", pool))) {
                    handOver(kind, keys, old, fresh, pool + " from twemproxy");
                    handOver(kind, keys, fresh, old, pool + " to twemproxy");
                }
            }
            try (TextClient theirs = TextClient.to(statistics)) {
                assertThat(fields(ByteText.encode(new Statistics(ours.proxy()).toJson())))
                        .isEqualTo(fields(theirs.readAll()));
            }
        }
    }

    private static List<String> fields(String json) {
        return Pattern.compile("\"[^\"]+\":")
                .matcher(json)
                .results()
                .map(MatchResult::group)
                .sorted()
                .toList();
    }

    /** The servers are out of order, with and without names, and unequal. With 25 equal ones, ketama's rounding shows. */
    private static Map<String, String> pools(List<String> addresses) {
        List<String> endings = List.of(":2", ":1 zoë", ":3", ":1 b", ":5 aa");
        String servers = IntStream.range(0, endings.size())
                .mapToObj(index -> "   - " + addresses.get(index) + endings.get(index) + "\n")
                .collect(joining("", "  servers:\n", ""));
        Map<String, String> pools = new LinkedHashMap<>();
        for (Hash hash : Hash.values()) {
            String name = hash.name().toLowerCase(Locale.ROOT);
            for (String distribution : List.of("ketama", "modula")) {
                pools.put(
                        name + "-" + distribution,
                        "  hash: " + name + "\n  distribution: " + distribution + "\n  hash_tag: \"{}\"\n" + servers);
            }
        }
        pools.put("plain", servers);
        pools.put("dollars", "  hash_tag: $$\n" + servers);
        pools.put(
                "many",
                IntStream.range(0, 25)
                        .mapToObj(index -> "   - " + addresses.get(index % addresses.size()) + ":1 s" + index + "\n")
                        .collect(joining("", "  hash: md5\n  servers:\n", "")));
        return pools;
    }

    private String file(Kind kind, Map<String, String> pools, String owner) {
        return pools.entrySet().stream()
                .map(pool -> pool.getKey() + ":\n  listen: " + socket(owner, pool.getKey()) + "\n  redis: "
                        + (kind == Kind.REDIS) + "\n" + pool.getValue())
                .collect(joining());
    }

    private Path socket(String owner, String pool) {
        return directory.resolve(owner + "-" + pool);
    }

    /** Text, tags and raw bytes, of every length that a hash treats in its own way. */
    private static List<String> keys(Kind kind) {
        Set<String> keys =
                new LinkedHashSet<>(List.of("{}", "a{}b{c}", "{{a}}", "}a{", "a$b$c", "$$", "k".repeat(250)));
        if (kind == Kind.REDIS) {
            keys.addAll(List.of("", "a b", "a\r\n\0b"));
        }
        Random random = new Random(SEED);
        while (keys.size() < KEYS) {
            keys.add(
                    switch (random.nextInt(4)) {
                        case 0 -> "user:" + random.nextInt();
                        case 1 -> ByteText.encode("zoë:{" + random.nextInt(999) + "名}$" + random.nextInt(99) + "$");
                        default ->
                            random.ints(1 + random.nextInt(40), '!', 256)
                                    .mapToObj(Character::toString)
                                    .collect(joining());
                    });
        }
        return new ArrayList<>(keys).subList(0, KEYS);
    }

    private static void handOver(Kind kind, List<String> keys, TextClient writer, TextClient reader, String value)
            throws IOException {
        for (int first = 0; first < keys.size(); first += KEYS_AT_ONCE) {
            List<String> batch = keys.subList(first, first + KEYS_AT_ONCE);
            expect(
                    writer,
                    batch.stream().map(key -> kind.write(key, value)).collect(joining()),
                    kind.written().repeat(batch.size()),
                    value);
            expect(
                    reader,
                    batch.stream().map(key -> kind.read(List.of(key))).collect(joining()),
                    batch.stream().map(key -> kind.found(List.of(key), value)).collect(joining()),
                    value);
            expect(reader, kind.read(batch), kind.found(batch, value), value);
        }
    }

    /** Line by line, as a wrong reply may be shorter than the right one. */
    private static void expect(TextClient client, String requests, String replies, String round) throws IOException {
        client.send(requests);
        for (String line : replies.split("\n", 0)) {
            assertThat(client.readThrough("\n")).as("%s, seed %d", round, SEED).isEqualTo(line + "\n");
        }
    }
}
