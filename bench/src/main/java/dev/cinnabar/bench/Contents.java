package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * A checksum for each key of a server at rest, from what a client can read. Unlike DEBUG DIGEST, it covers the times of
 * deadlines, those of hash fields, consumer groups and Bloom filters, and it tells which keys differ.
 *
 * @param checksums by the database's number and the key
 */
record Contents(Map<String, Long> checksums) {
    /** Lists each field of a hash with its value and deadline. */
    private static final String FIELDS = """
            local key, fields = KEYS[1], {}
            for i, name in ipairs(redis.call('hkeys', key)) do
              fields[i] = {name, redis.call('hget', key, name), redis.call('hpexpiretime', key, 'fields', 1, name)}
            end
            return fields""";

    static Contents of(Target target) {
        Map<String, Long> checksums = new HashMap<>();
        try (Connection connection = target.connect()) {
            for (String database :
                    new ServerInfo(connection.call("INFO", "keyspace").text()).namesAfter("db")) {
                connection.call("SELECT", database);
                String cursor = "0";
                do {
                    List<Reply> page =
                            connection.call("SCAN", cursor, "COUNT", 500).items();
                    cursor = page.getFirst().text();
                    read(connection, page.getLast().items())
                            .forEach((key, checksum) -> checksums.put(database + "/" + key, checksum));
                } while (!cursor.equals("0"));
            }
        }
        return new Contents(checksums);
    }

    String digest() {
        long sum = checksums.entrySet().stream()
                .mapToLong(entry -> checksum(entry.toString()))
                .sum();
        return "%08x (%,d keys)".formatted((int) sum, checksums.size());
    }

    List<String> keysThatDiffer(Contents other) {
        return Stream.concat(checksums.keySet().stream(), other.checksums.keySet().stream())
                .filter(key -> !checksums.getOrDefault(key, -1L).equals(other.checksums.get(key)))
                .distinct()
                .sorted()
                .toList();
    }

    private static Map<String, Long> read(Connection connection, List<Reply> keys) {
        List<Reply> types = connection.callAll(
                keys.stream().map(key -> List.of("TYPE", key)).toList());
        List<List<List<?>>> questions = IntStream.range(0, keys.size())
                .mapToObj(i -> questions(connection, keys.get(i), types.get(i).text()))
                .toList();
        Iterator<Reply> answers = connection
                .callAll(questions.stream().flatMap(List::stream).toList())
                .iterator();
        Map<String, Long> checksums = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            StringBuilder all = new StringBuilder(types.get(i).text());
            questions.get(i).forEach(question -> all.append(describe(question.getFirst(), answers.next())));
            checksums.put(keys.get(i).text(), checksum(all.toString()));
        }
        return checksums;
    }

    private static List<List<?>> questions(Connection connection, Reply key, String type) {
        List<List<?>> questions = new ArrayList<>(List.of(List.of("PEXPIRETIME", key)));
        switch (type) {
            case "string" -> questions.add(List.of("GET", key));
            case "list" -> questions.add(List.of("LRANGE", key, 0, -1));
            case "set" -> questions.add(List.of("SMEMBERS", key));
            case "zset" -> questions.add(List.of("ZRANGE", key, 0, -1, "WITHSCORES"));
            case "hash" -> questions.add(List.of("EVAL_RO", FIELDS, 1, key));
            case "array" ->
                questions.addAll(List.of(List.of("ARSCAN", key, 0, Long.MAX_VALUE), List.of("ARNEXT", key)));
            case "stream" -> {
                questions.addAll(List.of(List.of("XRANGE", key, "-", "+"), List.of("XINFO", "GROUPS", key)));
                for (Reply group : connection.call("XINFO", "GROUPS", key).items()) {
                    questions.add(List.of("XPENDING", key, group.field("name")));
                }
            }
            default -> questions.add(List.of("DUMP", key));
        }
        return questions;
    }

    private static String describe(Object command, Reply answer) {
        boolean unordered = command.equals("SMEMBERS") || command.equals("EVAL_RO");
        return unordered
                ? answer.items().stream()
                        .map(Contents::describe)
                        .sorted()
                        .toList()
                        .toString()
                : describe(answer);
    }

    private static String describe(Reply reply) {
        return reply instanceof Reply.Array
                ? reply.items().stream().map(Contents::describe).toList().toString()
                : reply.bytes().length() + ":" + reply.bytes();
    }

    private static long checksum(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(ISO_8859_1));
        return crc.getValue();
    }
}
