package dev.cinnabar.commands.introspection;

import dev.cinnabar.commands.Command;
import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every declared command and setting against real Redis's own account of it. */
@Tag("peer")
class DeclarationsBesideRedisTest {
    private static final List<String> PARTS =
            List.of("name", "arity", "flags", "first key", "last key", "step", "categories", "tips");
    private static final int KEY_SPECS = 8;

    /** Redis's grammar for these allows what it refuses, or leaves out or spells out what is only for servers and tests. */
    private static final Set<String> OWN_GRAMMARS =
            Set.of("client|list", "client|kill", "cluster|migration", "cluster|syncslots", "debug");

    private final RealRedis redis = RealRedis.start();
    private final TestServer server = new TestServer();
    private final RespClient theirs = redis.connect();
    private final RespClient ours = server.connect();
    private final SoftAssertions softly = new SoftAssertions();

    @AfterEach
    void finish() {
        theirs.close();
        redis.close();
        server.close();
        softly.assertAll();
    }

    /** The Bloom filter is a module in Redis, and the plain server does not have it. */
    private List<Command> commands() {
        return server.server().commands().all().stream()
                .filter(command -> !command.name().startsWith("bf."))
                .toList();
    }

    @Test
    void commandsAreDeclaredAlike() {
        theirs.ask("HELLO 3");
        ours.ask("HELLO 3");
        for (Command command : commands()) {
            Reply expected = theirs.call("COMMAND", "INFO", command.name()).get(0);
            Reply actual = ours.call("COMMAND", "INFO", command.name()).get(0);
            for (int part = 0; part < PARTS.size(); part++) {
                softly.assertThat(actual.get(part))
                        .as("%s of %s", PARTS.get(part), command.name())
                        .isEqualTo(expected.get(part));
            }
            softly.assertThat(keySpecs(actual)).as("keys of %s", command.name()).isEqualTo(keySpecs(expected));
        }
    }

    @Test
    void onlyVectorSetsAreMissing() {
        List<String> missing = new ArrayList<>(theirs.call("COMMAND", "LIST").texts());
        missing.removeAll(ours.call("COMMAND", "LIST").texts());
        softly.assertThat(missing)
                .containsExactlyInAnyOrderElementsOf(theirs.call("COMMAND", "LIST", "FILTERBY", "MODULE", "vectorset")
                        .texts());
        missing.forEach(name -> softly.assertThat(ours.ask(name)).endsWith("Cinnabar has no vector sets"));
    }

    @Test
    void commandsAreDocumentedAlike() {
        for (Command command : commands()) {
            Reply expected = theirs.call("COMMAND", "DOCS", command.name()).get(1);
            Reply actual = ours.call("COMMAND", "DOCS", command.name()).get(1);
            for (String field : List.of("group", "since", "doc_flags", "deprecated_since")) {
                softly.assertThat(optional(actual, field))
                        .as("%s of %s", field, command.name())
                        .isEqualTo(optional(expected, field));
            }
            if (!OWN_GRAMMARS.contains(command.name())) {
                softly.assertThat(grammar(actual, " "))
                        .as("arguments of %s", command.name())
                        .isEqualTo(grammar(expected, " "));
                softly.assertThat(versions(actual, expected.field("since")))
                        .as("versions of the arguments of %s", command.name())
                        .isEqualTo(versions(expected, expected.field("since")));
            }
        }
    }

    /** The version of each keyword and value. An argument that states none is as old as what it is part of. */
    private static List<Reply> versions(Reply parent, Reply inherited) {
        List<Reply> versions = new ArrayList<>();
        for (Reply argument : optional(parent, "arguments").map(Reply::items).orElse(List.of())) {
            Reply since = optional(argument, "since").orElse(inherited);
            optional(argument, "token").ifPresent(_ -> versions.add(since));
            switch (argument.field("type").text()) {
                case "pure-token" -> {}
                case "block", "oneof" -> versions.addAll(versions(argument, since));
                default -> versions.add(since);
            }
        }
        return versions;
    }

    /** What the arguments accept, whatever their names and however they are grouped. */
    private static String grammar(Reply parent, String separator) {
        return optional(parent, "arguments").stream()
                .flatMap(arguments -> arguments.items().stream())
                .map(DeclarationsBesideRedisTest::argument)
                .collect(Collectors.joining(separator));
    }

    private static String argument(Reply argument) {
        List<String> flags = optional(argument, "flags").map(Reply::texts).orElse(List.of());
        String token = optional(argument, "token")
                .map(word -> word.text().toUpperCase(Locale.ROOT) + " ")
                .orElse("");
        String type = argument.field("type").text();
        String value = switch (type) {
            case "pure-token" -> "";
            case "block" -> grammar(argument, " ");
            case "oneof" -> "<" + grammar(argument, "|") + ">";
            default ->
                type + optional(argument, "key_spec_index").map(Reply::text).orElse("");
        };
        String whole = (token + value).strip();
        if (flags.contains("multiple")) {
            whole = flags.contains("multiple_token") ? "(" + whole + ")..." : token + "(" + value + ")...";
        }
        return flags.contains("optional") ? "[" + whole + "]" : whole;
    }

    private static Optional<Reply> optional(Reply map, String name) {
        return IntStream.range(0, map.items().size() / 2)
                .filter(i -> map.get(2 * i).text().equals(name))
                .mapToObj(i -> map.get(2 * i + 1))
                .findFirst();
    }

    /** Without Redis's notes, which are prose. */
    private static List<List<Reply>> keySpecs(Reply info) {
        return info.get(KEY_SPECS).items().stream()
                .map(spec -> Stream.of("flags", "begin_search", "find_keys")
                        .map(spec::field)
                        .toList())
                .toList();
    }

    @Test
    void keysAreFoundAlike() {
        List<String> tails = List.of(
                "",
                "a",
                "a b",
                "a b GET",
                "1 a b c",
                "2 a b c d",
                "a 2 b c",
                "a 9 b c",
                "a 0 b",
                "a GET u8 0",
                "a SET u8 0 1",
                "a BY STORE STORE b STORE c",
                "COUNT 1 STREAMS a b 0 0",
                "GROUP g c STREAMS a 0",
                "a 0 0 1 km STORE b STOREDIST c");
        for (Command command : commands()) {
            for (String tail : tails) {
                String request = ("COMMAND GETKEYSANDFLAGS " + command.name().replace('|', ' ') + " " + tail).strip();
                softly.assertThat(ours.ask(request)).as(request).isEqualTo(theirs.ask(request));
            }
        }
    }

    @Test
    void settingsHaveTheSameNamesDefaultsAndErrors() {
        Reply expected = theirs.call("CONFIG", "GET", "*");
        Reply actual = ours.call("CONFIG", "GET", "*");
        softly.assertThat(IntStream.range(0, actual.items().size() / 2)
                        .mapToObj(i -> actual.get(2 * i))
                        .filter(name -> !expected.items().contains(name))
                        .map(Reply::text)
                        .toList())
                .as("settings that Redis does not have")
                .containsExactlyInAnyOrder("metrics-port", "metrics-bind", "script-max-memory", "repl-spill-limit");
        for (int i = 0; i < expected.items().size(); i += 2) {
            String name = expected.get(i).text();
            if (!Set.of("port", "dir", "io-threads").contains(name)) {
                softly.assertThat(actual.field(name)).as(name).isEqualTo(expected.get(i + 1));
            }
            if (expected.get(i + 1).text().matches("-?\\d+|yes|no")) {
                for (String bad : List.of("@", "-9999999999")) {
                    Reply refusal = ours.call("CONFIG", "SET", name, bad);
                    if (!refusal.text().contains("is not supported")) {
                        softly.assertThat(refusal).isEqualTo(theirs.call("CONFIG", "SET", name, bad));
                    }
                }
            }
        }
    }
}
