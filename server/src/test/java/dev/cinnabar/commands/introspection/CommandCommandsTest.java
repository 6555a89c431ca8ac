package dev.cinnabar.commands.introspection;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.testing.GeneratedDocs;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CommandCommandsTest {
    private static final List<Command> ALL = new CommandTable(Catalog.commands(), List.of()).all();

    @Test
    void everyDeclarationIsDocumented() {
        for (Command command : ALL) {
            assertThat(command.docs().summary()).as(command.name()).endsWith(".");
            boolean takesArguments = Math.abs(command.arity()) > command.name().split("\\|", -1).length;
            assertThat(!Syntax.parse(command.docs().syntax()).isEmpty()
                            || !takesArguments
                            || !command.subcommands().isEmpty())
                    .as("%s has a syntax", command.name())
                    .isTrue();
        }
    }

    @Test
    void syntaxBecomesATree() {
        assertThat(
                        outline(
                                Syntax.parse(
                                        "key [NX | EX seconds:int] IDS n:int id... [GET pattern:pattern]... (field value)... <* | at:time>")))
                .isEqualTo("key, oneof[OPTIONAL](NX pure-token, EX integer), IDS integer, string[MULTIPLE], "
                        + "GET pattern[OPTIONAL, MULTIPLE, MULTIPLE_TOKEN], block[MULTIPLE](string, string), "
                        + "oneof(* pure-token, unix-time)");
        for (String bad : List.of("[a", "a]", "<a | >", "a | b", "a:number", "...", "[a>", "a..")) {
            assertThatThrownBy(() -> Syntax.parse(bad)).as(bad).hasMessageStartingWith("bad syntax");
        }
    }

    @Test
    void repliesAreWellFormedInBothProtocols() {
        try (var server = new TestServer()) {
            RespClient client = server.connect();
            int count = (int) client.call("COMMAND", "COUNT").integer();
            for (String protocol : List.of("2", "3")) {
                client.call("HELLO", protocol);
                assertThat(client.call("COMMAND").items()).hasSize(count);
                assertThat(client.call("COMMAND", "DOCS").items()).hasSize(2 * count);
                assertThat(client.call("COMMAND", "LIST").items()).hasSameSizeAs(ALL);
            }
            assertThat(client.ask("COMMAND DOCS get nothing"))
                    .endsWith("group=string, arguments=[{name=key, type=key, display_text=key, key_spec_index=:0}]}}");
            assertThat(client.ask("COMMAND DOCS flushdb"))
                    .contains("history=~[[4.0.0, Added ASYNC.], [6.2.0, Added SYNC.]]", "token=SYNC, since=6.2.0");
            assertThat(client.ask("COMMAND GETKEYSANDFLAGS SET a b")).isEqualTo("[[a, ~[+OW, +update]]]");
            assertThat(client.ask("COMMAND LIST FILTERBY PATTERN CONFIG|?ET")).isEqualTo("[config|get, config|set]");
        }
    }

    @Test
    void whatIsLeftOutIsRefusedWithTheReason() {
        try (var server = new TestServer()) {
            server.connect().expect("""
                    vadd k VALUES 1 1 e -> -ERR unknown command 'vadd': Cinnabar has no vector sets
                    MODULE LOAD x.so -> -ERR MODULE command not allowed: Cinnabar does not load modules
                    SCRIPT DEBUG YES -> -ERR SCRIPT DEBUG is not supported: this server has no Lua debugger
                    """);
        }
    }

    @Test
    void thePageIsCurrent() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Commands

                <!-- Generated from the declarations by CommandCommandsTest. -->

                These are all the commands that Cinnabar has. `[ ]` marks what is optional, `< | >` a choice, and `...`
                repetition. *Since* is the version of Redis that introduced the command.

                Of Redis 8.8's commands, only these are left out:

                | What | A request gets |
                |---|---|
                | Vector sets: `VADD`, `VSIM` and the rest | `ERR unknown command`, with the reason. `COMMAND` does not list them. |
                | Loadable modules | An error from `MODULE LOAD`, `LOADEX` and `UNLOAD` |
                | The Lua debugger | An error from `SCRIPT DEBUG YES` and `SYNC` |
                | Those `DEBUG` subcommands that crash Redis or probe its C structures | An error. `DEBUG HELP` lists the others. |

                `COMMAND` gives Redis's names, arities, flags, key positions, ACL categories and tips. `COMMAND DOCS` gives its
                groups, deprecations and arguments, and the versions of commands and arguments. These differ:

                - Summaries, advice on replacements, and the names and grouping of arguments are Cinnabar's own.
                - `history` lists only the arguments that were added, not changes of behaviour.
                - There is no `complexity`, as the [structures](data-types.md) are not Redis's, and keys and arguments have no notes.
                - The arguments of `CLIENT LIST`, `CLIENT KILL`, `CLUSTER MIGRATION`, `CLUSTER SYNCSLOTS` and `DEBUG` are as shown below.
                """);
        ALL.stream()
                .filter(command -> command.subcommands().isEmpty() || command.accepts(1))
                .sorted(Comparator.comparing(Command::name))
                .collect(groupingBy(command -> command.docs().group(), TreeMap::new, Collectors.toList()))
                .forEach((group, commands) -> {
                    page.append("\n## ").append(group).append("\n\n| Command | Meaning | Since |\n|---|---|---|\n");
                    commands.forEach(command -> page.append(row(command)));
                });
        GeneratedDocs.assertCurrent("commands.md", page.toString());
    }

    private static String row(Command command) {
        String usage = command.name().replace('|', ' ').toUpperCase(Locale.ROOT) + " "
                + command.docs().syntax().replaceAll(":[a-z]+", "");
        Command.Deprecation deprecation = command.docs().deprecation();
        return "| `%s` | %s | %s |\n"
                .formatted(
                        usage.strip().replace("|", "\\|"),
                        command.docs().summary()
                                + (deprecation == null
                                        ? ""
                                        : " Deprecated in favour of " + deprecation.replacement() + "."),
                        command.docs().since());
    }

    private static String outline(List<Argument> arguments) {
        return arguments.stream()
                .map(argument -> (argument.token() + " " + argument.type()).strip()
                        + (argument.flags().isEmpty() ? "" : argument.flags())
                        + (argument.parts().isEmpty() ? "" : "(" + outline(argument.parts()) + ")"))
                .collect(Collectors.joining(", "));
    }
}
