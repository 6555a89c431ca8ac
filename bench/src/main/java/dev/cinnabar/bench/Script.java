package dev.cinnabar.bench;

import dev.cinnabar.app.bench.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A {@link Template}'s commands as Lua that returns all their replies. Constant words are in the source, which has no blank.
 *
 * @param arguments what follows the script in EVAL
 */
record Script(String source, String arguments) {
    static Script of(String commands) {
        List<String> keys = new ArrayList<>();
        List<String> values = new ArrayList<>();
        StringJoiner calls = new StringJoiner(",", "return{", "}");
        for (String command : commands.split(" ; ", -1)) {
            StringJoiner call = new StringJoiner(",", "redis.call(", ")");
            for (String word : command.split(" ", -1)) {
                if (Template.isPlain(word)) {
                    call.add("'" + word + "'");
                } else {
                    call.add(word.startsWith("@") ? refer("KEYS", keys, word) : refer("ARGV", values, word));
                }
            }
            calls.add(call.toString());
        }
        String arguments = keys.size() + " " + String.join(" ", keys) + " " + String.join(" ", values);
        return new Script(calls.toString(), arguments.strip());
    }

    /** A word with a random digit differs each time, so it needs an argument of its own. */
    private static String refer(String table, List<String> words, String word) {
        if (!words.contains(word) || word.contains("?")) {
            words.add(word);
        }
        return table + "[" + (words.lastIndexOf(word) + 1) + "]";
    }
}
