package dev.cinnabar.commands.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesTest {
    private static final String TRICKY = "()\"'\\|~%&+-@#<>!* \t\r\n\0RWx\u0085\u00a0\u00c9\u00ff";

    private final CommandTable table = new CommandTable(Catalog.commands(), List.of());
    private final Definitions definitions = new Definitions(Config.defaults(), table);

    @Test
    void whateverIsAcceptedSurvivesTheFile() {
        for (int seed = 0; seed < 1500; seed++) {
            Random random = new Random(seed);
            RandomRules rules = new RandomRules(random);
            Profile profile = definitions.blank();
            for (int round = 0; round < 4; round++) {
                try {
                    Profile changed = new Profile(profile);
                    AclFile.joinSelectors(rules.next().stream()
                                    .map(rule -> garble(rule, random))
                                    .toList())
                            .forEach(changed::apply);
                    profile = changed;
                } catch (RuleException refused) {
                    assertThat(refused.getMessage()).isNotEmpty();
                }
            }
            String name = seed % 2 == 0 ? "u" : "";
            String line = AclFile.line(name, profile, Wording.FOR_FILE);
            Profile read =
                    new AclFile("seed " + seed, definitions::blank).parse(line).get(name);
            assertThat(AclFile.line(name, read, Wording.FOR_FILE))
                    .as("seed %d", seed)
                    .isEqualTo(line);
            assertThat(read.compile()).hasSameSizeAs(profile.compile());
        }
    }

    @Test
    void aGarbledFileIsReadOrRefusedWithoutQuotingPasswords() {
        int refused = 0;
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            String text = garble("user u " + String.join(" ", new RandomRules(random).next()), random) + " >s3cret";
            try {
                new AclFile("f", definitions::blank).parse(text).values().forEach(Profile::compile);
            } catch (ConfigException e) {
                refused++;
                assertThat(e.getMessage()).as("seed %d", seed).doesNotContain("s3cret");
            }
        }
        assertThat(refused).isBetween(100, 900);
    }

    @Test
    void theLastRuleThatSpeaksOfARequestDecides() {
        List<String> requests = List.of(
                "get a", "get b", "select 1", "select 2", "config get", "config set", "xinfo stream", "command");
        for (int seed = 0; seed < 500; seed++) {
            RandomRules random = new RandomRules(new Random(seed));
            List<String> rules = Stream.generate(random::ofCommands).limit(8).toList();
            Profile profile = definitions.blank();
            rules.forEach(profile::apply);
            CommandSet commands = profile.compile().getFirst().commands();
            for (String request : requests) {
                Arguments args = new Arguments();
                Stream.of(request.split(" ", -1)).map(Slice::of).forEach(args::add);
                boolean expected = rules.stream()
                        .filter(rule ->
                                namesFor(args).contains(rule.substring(1).toLowerCase(Locale.ROOT)))
                        .reduce("-", (_, later) -> later)
                        .startsWith("+");
                assertThat(commands.allows(table.find(args), args))
                        .as("%s after %s", request, rules)
                        .isEqualTo(expected);
            }
        }
    }

    private List<String> namesFor(Arguments args) {
        List<String> names = new ArrayList<>(List.of("@all", args.text(0)));
        if (args.count() > 1) {
            names.add(args.text(0) + "|" + args.text(1));
        }
        for (Command command : List.of(table.find(args), table.topLevel().find(args.get(0)))) {
            command.categories().forEach(category -> names.add("@" + Vocabulary.nameOf(category)));
        }
        return names;
    }

    private static String garble(String text, Random random) {
        StringBuilder garbled = new StringBuilder(text);
        while (random.nextInt(3) == 0) {
            garbled.insert(random.nextInt(garbled.length() + 1), TRICKY.charAt(random.nextInt(TRICKY.length())));
        }
        return garbled.toString();
    }
}
