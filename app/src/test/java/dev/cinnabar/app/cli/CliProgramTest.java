package dev.cinnabar.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Outcome;
import dev.cinnabar.app.cluster.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CliProgramTest {
    private final Cinnabar server = Cinnabar.embedded().set("io-threads", "1").start();
    private final Connection other = Outcome.connect(server.port());
    private final List<String> handedOver = new ArrayList<>();

    @AfterEach
    void close() {
        other.close();
        server.close();
    }

    /** In the output, "/" stands for the end of a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ECHO -p | -p/
            --no-raw ECHO é | "\\xc3\\xa9"/
            --no-raw EVAL return{1,{'a',false},{}} 0 | 1) (integer) 1/2) 1) "a"/   2) (nil)/3) (empty array)/
            --no-raw -3 CONFIG GET databases | 1# "databases" => "16"/
            --no-raw -3 EVAL return{big_number='12'} 0 | (big number) 12/
            --json CONFIG GET databases | {"databases":"16"}/
            --json -2 CONFIG GET databases | ["databases","16"]/
            --csv EVAL return{1,'a',false} 0 | 1,"a",NULL/
            --csv --raw -d , -D ; EVAL return{1,2} 0 | 1,2;
            -r 3 INCR n | 1/2/3/
            --name me CLIENT GETNAME | me/
            --quoted-input ECHO "\\x41" | A/
            NOSUCH | ERR unknown command 'NOSUCH'//
            """)
    void printsReplies(String arguments, String output) {
        assertThat(cli(arguments, "").succeeded().replace('\n', '/')).isEqualTo(output);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bigkeys | --bigkeys is not supported; use 'cinnabar top'
            --rdb file | --rdb is not supported
            --nosuch=secret | there is no option --nosuch; try 'cinnabar cli --help'
            -n | -n needs a value
            -p x | -p takes a number
            -i -1 | -i takes from 0
            -n 99 SET a b | DB index is out of range
            --user nobody -a secret SET a b | WRONGPASS
            -u http://secret | -u takes redis://
            -u redis://%zz@ | hexadecimal
            --scan PING | only one of
            --eval none.lua | cannot read the script: none.lua
            -X tag ECHO other | no argument is the tag
            --quoted-input ECHO "open | well-formed
            --cacert file PING | only with --tls
            SYNC | cannot be a replica
            """)
    void refusesInOneLineAndRunsNothing(String arguments, String error) {
        Outcome outcome = cli(arguments, "");
        outcome.failedWith(error);
        assertThat(outcome.errors()).doesNotContain("secret");
        assertThat(other.call("DBSIZE").number()).isZero();
    }

    @Test
    void anErrorReplyFailsOnlyIfAsked() {
        assertThat(cli("-e NOSUCH", "")).isEqualTo(new Outcome(1, "", "ERR unknown command 'NOSUCH'\n"));
    }

    @Test
    void takesAnyBytesFromInputAndAScript(@TempDir Path directory) throws IOException {
        String bytes = "\0\377\r\n".repeat(50_000);
        cli("-x SET key", bytes).succeeded();
        cli("-X it APPEND key it", "end").succeeded();
        Path script = Files.writeString(directory.resolve("s.lua"), "return redis.call('get', KEYS[1]) .. ARGV[1]");
        assertThat(cli("--eval " + script + " key , !", "").succeeded()).isEqualTo(bytes + "end!\n");
    }

    @Test
    void logsInByUriOverAUnixSocket(@TempDir Path directory) {
        String socket = directory.resolve("socket").toString();
        try (Cinnabar local = Cinnabar.embedded().set("unixsocket", socket).start();
                Connection admin = Outcome.connect(local.port())) {
            admin.call("ACL", "SETUSER", "ann", "on", ">p@ss+:/", "+@all", "~*");
            String login = "-s " + socket + " -u redis://ann:p%40ss+:%2F@localhost/3";
            assertThat(cli(login + " CLIENT INFO", "").succeeded()).contains("db=3", "user=ann", "flags=U");
            String large = "x".repeat(2 << 20);
            assertThat(cli(login + " -x ECHO", large).succeeded()).isEqualTo(large + "\n");
        }
    }

    @Test
    void runsLinesUntilQuit() {
        assertThat(cli("", "2 INCR n\r\n\nECHO \"a b\\x21\"\nECHO 'open\n0 PING\nquit\nPING")
                        .succeeded())
                .isEqualTo("1\n2\na b!\nInvalid argument(s)\nInvalid redis-cli repeat command option value.\n");
    }

    @Test
    void aLostConnectionEndsTheLines() {
        cli("", "CLIENT KILL SKIPME no USER default\nPING\nSET late 1").failedWith("no reply from");
        try (Connection fresh = Outcome.connect(server.port())) {
            assertThat(fresh.call("DBSIZE").number()).isZero();
        }
    }

    @Test
    void keepsTheDatabaseLoginAndProtocolOnANewConnection() {
        other.call("ACL", "SETUSER", "ann", "on", ">pw", "+@all");
        String lines = "HELLO 3 AUTH ann pw\nMULTI\nSELECT 2\nEXEC\nMULTI\nSELECT 5\nDISCARD\nSELECT 99\n"
                + "connect 127.0.0.1 " + server.port() + "\nCLIENT INFO";
        assertThat(cli("", lines).succeeded()).contains("db=2", "user=ann", "resp=3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -2 SUBSCRIBE a b | PUBLISH b hi | "subscribe","b",2 | "message","b","hi"
            -3 PSUBSCRIBE a* | PUBLISH ab hi | "psubscribe","a*",1 | "pmessage","a*","ab","hi"
            MONITOR | ECHO hi | "OK" | \\"ECHO\\" \\"hi\\"
            """)
    void listensUntilTheServerLeaves(String arguments, String cause, String confirmation, String message) {
        CompletableFuture<Outcome> listener = CompletableFuture.supplyAsync(
                () -> cli("--csv --name ear " + arguments, ""), Thread::startVirtualThread);
        String line;
        do {
            line = other.call("CLIENT", "LIST")
                    .text()
                    .lines()
                    .filter(client -> client.contains("name=ear"))
                    .findAny()
                    .orElse("");
        } while (!line.matches(".*flags=[OP].*"));
        other.call((Object[]) cause.split(" ", -1));
        while (!other.call("CLIENT", "LIST").text().lines().allMatch(client -> client.contains(" omem=0"))) {
            Thread.onSpinWait();
        }
        other.call("CLIENT", "KILL", "SKIPME", "yes");
        listener.join().failedWith("closed the connection");
        assertThat(listener.join().output()).contains(confirmation, message);
    }

    @Test
    void pipesAndScans() {
        StringBuilder commands = new StringBuilder();
        for (int key = 0; key < 20_000; key++) {
            commands.append("SET k").append(key).append(" v\r\nGET k0\r\n");
        }
        assertThat(cli("--pipe", commands + "PING").succeeded()).endsWith("errors: 0, replies: 40001\n");
        assertThat(cli("--scan --count 5000 --pattern k1?", "").succeeded()).hasLineCount(10);
        Outcome refused = cli("--pipe", "INCR k0\r\nPING\r\n");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.output()).endsWith("errors: 1, replies: 2\n");
        assertThat(refused.errors()).contains("not an integer");
        cli("--pipe --pipe-timeout 0.1", "*2\r\n$4\r\nECHO\r\n$999\r\n").failedWith("does the input end within");
    }

    @Test
    void followsRedirectionsButNotOutOfATransaction() {
        try (Workbench nodes = new Workbench().start("CCC")) {
            nodes.createCluster(3);
            String first = "-p " + nodes.at(0).address().port();
            assertThat(cli(first + " GET a", "").succeeded()).startsWith("MOVED 15495");
            assertThat(cli(first + " -c", "MULTI\nSET a 1\nEXEC\nGET a").succeeded())
                    .containsSubsequence("MOVED", "EXECABORT", "-> Redirected to slot [15495] located at")
                    .endsWith(nodes.at(2).address() + "\n\n");
            nodes.ask(1, "CLUSTER SETSLOT 15495 IMPORTING $2");
            nodes.ask(2, "CLUSTER SETSLOT 15495 MIGRATING $1");
            assertThat(cli(first + " -c SET a asked", "").succeeded()).isEqualTo("OK\n");
            assertThat(nodes.ask(1, "CLUSTER GETKEYSINSLOT 15495 100")).contains("a");
        }
    }

    @Test
    void handsClusterCommandsToTheClusterTool() {
        cli("-c -a pw --cluster-yes --cluster create a:1 b:2 --tls", "").succeeded();
        assertThat(handedOver).containsExactly("--pass=pw", "create", "a:1", "b:2", "--tls", "--cluster-yes");
        assertThat(cli("ECHO --cluster", "").succeeded()).isEqualTo("--cluster\n");
    }

    private Outcome cli(String arguments, String input) {
        return Outcome.of(
                streams -> new CliProgram(streams, words -> handedOver.addAll(words) ? 0 : 1),
                List.of(("-p " + server.port() + " " + arguments).strip().split(" ", -1)),
                input);
    }
}
