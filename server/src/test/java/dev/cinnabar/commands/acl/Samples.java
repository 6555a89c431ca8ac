package dev.cinnabar.commands.acl;

import dev.cinnabar.commands.Command;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Makes requests from a command's syntax in COMMAND DOCS. That is declared apart from the key specifications which access
 * control goes by, so each checks the other.
 */
final class Samples {
    static final String KEY = "key:allowed";
    static final String CHANNEL = "channel:allowed";

    private static final int VARIANTS = 12;

    private Samples() {}

    /** With and without the optional parts, and with each alternative. Every number is 1, but no port is valid. */
    static List<List<String>> of(Command command, RespClient client) {
        Map<String, Reply> docs =
                fields(client.call("COMMAND", "DOCS", command.name()).get(1));
        return IntStream.range(0, VARIANTS)
                .mapToObj(variant -> {
                    List<String> words = new ArrayList<>(List.of(command.name().split("\\|", -1)));
                    if (docs.containsKey("arguments")) {
                        docs.get("arguments").items().forEach(argument -> add(command, argument, variant, words));
                    }
                    return command.name().equals("migrate") ? withOneKeyPlace(words, variant) : words;
                })
                .filter(words -> command.accepts(words.size()))
                .distinct()
                .toList();
    }

    /** MIGRATE takes either one key or a list. */
    private static List<String> withOneKeyPlace(List<String> words, int variant) {
        if (variant % 2 == 0) {
            return words.subList(0, words.indexOf("KEYS"));
        }
        words.set(3, "");
        return words;
    }

    private static void add(Command command, Reply described, int variant, List<String> words) {
        Map<String, Reply> argument = fields(described);
        String type = argument.get("type").text();
        boolean optional =
                argument.containsKey("flags") && argument.get("flags").texts().contains("optional");
        if (optional && variant % 2 == 0 && !type.equals("key")) {
            return;
        }
        if (argument.containsKey("token")) {
            words.add(argument.get("token").text());
        }
        List<Reply> parts =
                argument.containsKey("arguments") ? argument.get("arguments").items() : List.of();
        switch (type) {
            case "pure-token" -> {}
            case "block" -> parts.forEach(part -> add(command, part, variant, words));
            // MIGRATE's empty key is a key like any other unless KEYS follows.
            case "oneof" ->
                add(
                        command,
                        parts.get(
                                argument.get("name").text().endsWith("empty-string") ? 0 : variant / 2 % parts.size()),
                        variant,
                        words);
            case "key" -> words.add(KEY);
            default -> {
                String name = argument.get("name").text();
                words.add(isChannel(command, name) ? CHANNEL : name.equals("port") ? "none" : "1");
            }
        }
    }

    /** Only publishing and subscribing need a channel. Anyone may count subscribers, or stop listening. */
    private static boolean isChannel(Command command, String argument) {
        return command.name().matches("[ps]?(publish|subscribe)") && argument.matches(".*channel|pattern");
    }

    private static Map<String, Reply> fields(Reply map) {
        Map<String, Reply> fields = new HashMap<>();
        for (int i = 0; i < map.items().size(); i += 2) {
            fields.put(map.get(i).text(), map.get(i + 1));
        }
        return fields;
    }
}
