package dev.cinnabar.differential;

import dev.cinnabar.differential.Template.Caution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Draws commands from a family and spoils some. The same seed gives the same commands, whatever the replies. */
final class Generator {
    private static final int KEYS_PER_POOL = 4;
    private static final int MUTATED_PERCENT = 15;
    private static final List<String> NOT_NUMBERS = List.of("", "x", "1.5", "01", "+1", " 1", "-0", "nan", "1e400");
    private static final List<String> EDGE_NUMBERS = List.of(
            "0",
            "1",
            "-1",
            "2",
            "-2",
            "inf",
            "4294967296",
            "-4294967296",
            "9223372036854775807",
            "-9223372036854775807",
            "-9223372036854775808",
            "9223372036854775808",
            "18446744073709551616");

    private final Family family;
    private final Random random;
    private final List<String> pools;
    private final List<Template> plain;

    private String inspectedKey;

    Generator(Family family, long seed) {
        this.family = family;
        random = new Random(seed);
        pools = family.keyPools();
        plain = family.templates().stream()
                .filter(template -> template.comparison() == Comparison.EXACT
                        && template.cautions().isEmpty())
                .toList();
    }

    /** The commands of one template, and then a look at the encoding of each key that they name and at their events. */
    List<Check> step() {
        Template template = pick(family.templates());
        List<List<String>> commands = expand(template);
        boolean mutated = !template.is(Caution.INTACT) && random.nextInt(100) < MUTATED_PERCENT;
        if (mutated) {
            mutate(pick(commands), template.is(Caution.TAME));
        }
        List<Check> checks = new ArrayList<>();
        commands.forEach(command -> checks.add(new Check(command, template.comparison())));
        boolean unpredictable = template.is(Caution.RANDOM) || (mutated && template.is(Caution.TIMED));
        commands.stream()
                .flatMap(command -> command.stream().skip(1))
                .filter(word -> unpredictable || isKey(word)) // A mutation can make a key of any word.
                .distinct()
                .forEach(key -> checks.add(
                        unpredictable
                                ? new Check(Comparison.IGNORED, "DEL", key)
                                : new Check(Comparison.EXACT, "OBJECT", "ENCODING", key)));
        checks.add(Check.closingStep(unpredictable ? Comparison.IGNORED : Comparison.EXACT));
        return checks;
    }

    /** The commands that show everything about a key. */
    List<Check> inspect(String key, String type) {
        inspectedKey = key;
        return family.contents(type).stream()
                .map(template -> new Check(expand(template).getFirst(), template.comparison()))
                .toList();
    }

    private List<List<String>> expand(Template template) {
        Draft draft = new Draft(this);
        template.phrase().addTo(draft);
        return draft.finish();
    }

    private void mutate(List<String> command, boolean tame) {
        int position = command.size() == 1 ? 0 : random.nextInt(1, command.size());
        switch (position == 0 ? 0 : random.nextInt(tame ? 4 : 9)) {
            case 0 -> command.add(random.nextBoolean() ? "extra" : pick(command));
            case 1 -> command.replaceAll(word -> word.matches("[A-Z_]{2,}") ? recase(word) : word);
            case 2 -> command.replaceAll(word -> isKey(word) && random.nextBoolean() ? key("*") : word);
            case 3 -> command.set(position, pick(NOT_NUMBERS));
            case 4 -> command.remove(position);
            case 5 -> Collections.swap(command, position, random.nextInt(1, command.size()));
            case 6 -> command.addAll(List.copyOf(command.subList(position, command.size())));
            default -> command.set(position, pick(EDGE_NUMBERS));
        }
    }

    private String recase(String word) {
        int split = random.nextInt(word.length());
        return word.substring(0, split) + word.substring(split).toLowerCase(Locale.ROOT);
    }

    boolean isKey(String word) {
        int colon = word.indexOf(':');
        return colon > 0 && pools.contains(word.substring(0, colon));
    }

    String key(String pool) {
        return (pool.equals("*") ? pick(pools) : pool) + ":" + random.nextInt(KEYS_PER_POOL);
    }

    /** A template that can stand inside a transaction: its reply is exact and it needs no caution. */
    Template plainTemplate() {
        return pick(plain);
    }

    String inspectedKey() {
        return inspectedKey;
    }

    Random random() {
        return random;
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
