package dev.cinnabar.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.RecordWriter;
import dev.cinnabar.rdb.SnapshotWriter;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Values of every type and form, and a way to compare them that does not go through RDB. */
public final class Samples {
    private static final long FAR = 4_000_000_000_000L;
    private static final List<String> EDGES = List.of(
            "",
            "0",
            "127",
            "128",
            "-1",
            "-4096",
            "4095",
            "4096",
            "-32768",
            "32768",
            "8388607",
            "-8388609",
            "2147483648",
            "-9223372036854775808",
            "007",
            "x".repeat(63),
            "y".repeat(64));

    private Samples() {}

    /** Those whose names start with "table" have no order of their own. */
    public static List<String> fill(RespClient client) {
        for (int i = 0; i < EDGES.size(); i++) {
            String edge = EDGES.get(i);
            run(client, "SET", "string" + i, edge);
            run(client, "RPUSH", "list", edge);
            run(client, "SADD", "set", edge);
            run(client, "ARINSERT", "array", edge);
            run(client, "HSET", "hash", edge, edge);
            run(client, "HSET", "timed-hash", edge, edge);
            run(client, "ZADD", "zset", i / 4.0 - 2, edge);
        }
        run(client, "ZADD", "zset", "inf", "top", "-inf", "bottom", "1e17", "whole", "5e18", "huge", "1e-320", "tiny");
        run(client, "HPEXPIREAT", "timed-hash", FAR - 5, "FIELDS", 1, "-1");
        run(client, "HPEXPIREAT", "timed-hash", FAR, "FIELDS", 3, "0", "127", "007");
        run(client, "ARSET", "array-sparse", "18446744073709551610", "1.5", "0.1", "-0.0", "z".repeat(300), 1L << 61);
        run(client, "SADD", "intset2", 1, -300);
        run(client, "SADD", "intset4", 1, 70_000);
        run(client, "SADD", "intset8", 1, Long.MIN_VALUE);
        for (int i = 0; i < 600; i++) {
            run(client, "RPUSH", "chain", "element number " + i, i);
            run(client, "SADD", "table-set", i, "m" + i);
            run(client, "ARSET", "array-sparse", (long) i * i * i, "e" + i);
            run(client, "HSET", "table-hash", "f" + i, i);
            run(client, "HSET", "table-timed-hash", "f" + i, "v" + i);
            run(client, "HPEXPIREAT", "table-timed-hash", FAR + i, "FIELDS", 1, "f" + i / 2);
            run(client, "ZADD", "tree", i % 50 * 0.1, "m" + i);
        }
        run(client, "RPUSH", "chain", "b".repeat(4095), "c".repeat(4096), "d".repeat(20_000), "last");
        fillStreams(client);
        return client.call("KEYS", "*").texts().stream().sorted().toList();
    }

    private static void fillStreams(RespClient client) {
        for (String key : List.of("stream", "stream-released")) {
            for (int i = 1; i <= 230; i++) {
                run(client, "XADD", key, i / 3 + "-" + i % 3, i % 7 == 0 ? "other" : "name", i, "5", "v" + i);
            }
            run(client, "XADD", key, "18446744073709551615-3", "big", "e".repeat(16_378));
            run(client, "XGROUP", "CREATE", key, "idle", "$");
            run(client, "XGROUP", "CREATE", key, "g", "0");
            run(client, "XGROUP", "CREATECONSUMER", key, "g", "quiet");
            for (int i = 0; i < 9; i++) {
                run(client, "XREADGROUP", "GROUP", "g", "c" + i % 3, "COUNT", 3, "STREAMS", key, ">");
                run(client, "XCLAIM", key, "g", "c" + i % 2, 0, i + "-1", "TIME", 1000 + i * 7 % 5, "JUSTID");
            }
        }
        run(client, "XNACK", "stream-released", "g", "FAIL", "IDS", 3, "3-0", "1-0", "2-1");
        run(client, "XGROUP", "CREATE", "stream-empty", "g", "$", "MKSTREAM");
        run(client, "XADD", "stream-producers", "*", "a", 1);
        run(client, "XCFGSET", "stream-producers", "IDMP-DURATION", 5000, "IDMP-MAXSIZE", 3);
        for (int i = 0; i < 9; i++) {
            run(client, "XADD", "stream-producers", "IDMP", "p" + i % 2, "m" + i % 8, "*", "a", i);
        }
        run(client, "XADD", "stream-holes", "1-1", "gone", 1);
        run(client, "XADD", "stream-holes", "2-1", "kept", 2);
        run(client, "XDEL", "stream-holes", "1-1");
    }

    static void run(RespClient client, Object... command) {
        Reply reply = client.call(command);
        assertThat(reply.isError()).as("%s gave %s", command[0], reply).isFalse();
    }

    /** All that a client can learn about the value. */
    public static String describe(RespClient client, String key) {
        String type = client.call("TYPE", key).text();
        Object contents = switch (type) {
            case "string" -> client.call("GET", key);
            case "list" -> client.call("LRANGE", key, 0, -1);
            case "set" -> ordered(key, client.call("SMEMBERS", key));
            case "zset" -> client.call("ZRANGE", key, 0, -1, "WITHSCORES");
            case "hash" -> describeHash(client, key);
            case "array" -> client.call("ARSCAN", key, 0, "18446744073709551614") + " " + client.call("ARNEXT", key);
            case "stream" ->
                client.call("XINFO", "STREAM", key, "FULL", "COUNT", 0)
                        .toString()
                        .replaceFirst("radix-tree-nodes, :\\d+", "");
            default -> client.call("BF.SCANDUMP", key, 0) + " " + client.call("BF.SCANDUMP", key, 1);
        };
        return type + " " + client.call("OBJECT", "ENCODING", key) + " " + contents;
    }

    private static List<String> describeHash(RespClient client, String key) {
        return ordered(key, client.call("HKEYS", key)).stream()
                .map(field -> field + "=" + client.call("HGET", key, field)
                        + client.call("HPEXPIRETIME", key, "FIELDS", 1, field))
                .toList();
    }

    private static List<String> ordered(String key, Reply list) {
        return key.startsWith("table") ? list.texts().stream().sorted().toList() : list.texts();
    }

    /** A payload with this content and a sound footer. */
    static byte[] seal(byte[] content, int version) {
        RdbWriter writer = new RdbWriter(false);
        writer.writeRaw(Slice.of(content));
        return Dump.seal(writer, version).toByteArray();
    }

    static byte[] unseal(Reply payload) {
        return Arrays.copyOf(payload.bytes(), payload.bytes().length - Short.BYTES - Long.BYTES);
    }

    /** Puts the keys' payloads together as a snapshot, in which all have this deadline. */
    static void save(RespClient client, List<String> keys, long deadline, Path path) throws IOException {
        try (SeekableByteChannel file =
                Files.newByteChannel(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            SnapshotWriter writer = new SnapshotWriter(file, true);
            RecordWriter records = new RecordWriter(true);
            records.field("origin", "test");
            records.select(0);
            for (String key : keys) {
                byte[] content = unseal(client.call("DUMP", key));
                records.facts(deadline, 70, 5);
                records.key(Encoding.of(content[0], 14), Slice.of(key));
                records.output().writeRaw(new Slice().wrap(content, 1, content.length - 1));
            }
            writer.append(records.output().contents());
            writer.finish(records.version());
        }
    }

    /** A copy with a few bytes changed, or cut short. */
    public static byte[] damage(byte[] sound, Random random) {
        byte[] bytes = Arrays.copyOf(sound, random.nextInt(10) == 0 ? 1 + random.nextInt(sound.length) : sound.length);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            // Most of the structure is near the ends.
            int distance = random.nextInt(Math.min(bytes.length, 16 << random.nextInt(10)));
            int at = random.nextBoolean() ? distance : bytes.length - 1 - distance;
            bytes[at] = (byte) (random.nextBoolean() ? random.nextInt() : bytes[at] + random.nextInt(-2, 3));
        }
        return bytes;
    }
}
