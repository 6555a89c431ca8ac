package dev.cinnabar.commands.acl;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Rules that are mostly right, over few enough names that they often meet. */
final class RandomRules {
    private static final String HASH = "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb";
    private static final List<String> OF_USERS = words("on off ON nopass resetpass reset clearselectors >a >b > <a #"
            + HASH + " !" + HASH + " skip-sanitize-payload sanitize-payload");
    private static final List<String> FLAGS =
            words("allkeys resetkeys resetkeys allchannels resetchannels resetchannels allcommands nocommands");
    private static final List<String> COMMANDS = words("@all @all @read @write @slow @fast @admin @pubsub @KEYSPACE"
            + " @string @connection get SET del sort select config config|get client client|id xinfo xinfo|stream"
            + " publish command command|count cluster cluster|slots readonly");
    private static final List<String> FIRST_WORDS = words("+select|1 +SELECT|a +get|A +debug|object");
    private static final List<String> PATTERNS = words("* * a a* b* ? [ab] [^a]* \\a *b a*b");
    private static final List<String> PATTERN_SIGNS = words("~ ~ %R~ %W~ %rw~ %WR~ & &");
    private static final List<String> WRONG =
            words("x + - +@ +@x +nope -select|1 +get| +get|a|b +config|get|a +config|x"
                    + " % %R %~ %X~a #a !A ) ( (on) (+get ((+get)) (+nope)");

    private final Random random;

    RandomRules(Random random) {
        this.random = random;
    }

    List<String> next() {
        List<String> rules = new ArrayList<>();
        for (int left = random.nextInt(6); left > 0; left--) {
            int kind = random.nextInt(12);
            if (kind == 0) {
                String selector = "(" + ofSelector() + " " + ofSelector() + " " + ofSelector() + ")";
                rules.addAll(random.nextBoolean() ? List.of(selector) : words(selector));
            } else {
                rules.add(kind < 3 ? pick(OF_USERS) : ofSelector());
            }
        }
        return rules;
    }

    String ofCommands() {
        return random.nextInt(8) == 0 ? pick(FIRST_WORDS) : (random.nextInt(3) == 0 ? "-" : "+") + pick(COMMANDS);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String ofSelector() {
        int kind = random.nextInt(40);
        if (kind < 6) {
            return pick(kind == 0 ? WRONG : FLAGS);
        }
        return kind < 22 ? ofCommands() : pick(PATTERN_SIGNS) + pick(PATTERNS);
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
