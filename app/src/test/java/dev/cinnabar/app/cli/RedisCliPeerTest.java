package dev.cinnabar.app.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.Main;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Both clients get the same replies from one server, and must print the same bytes. {@code redis-cli} must be beside
 * {@code REDIS_SERVER} or on the path, and util-linux's {@code script} supplies the pseudo-terminal.
 */
@Tag("peer")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RedisCliPeerTest {
    private static final String REDIS_CLI = Path.of(System.getenv().getOrDefault("REDIS_SERVER", "redis-server"))
            .resolveSibling("redis-cli")
            .toString();
    private static final String OUR_CLI = "'%s' -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED %s cli"
            .formatted(Path.of(System.getProperty("java.home"), "bin", "java"), Main.class.getName());

    /** Big numbers and attributes are left out, as {@code redis-cli} cannot read them. */
    private static final String EVERY_TYPE = """
            PING
            GET missing
            ECHO ""
            ECHO "a \\"b\\" \\\\ / \\x00\\a\\b\\t\\n\\x0c\\r\\x7f\\xc3\\xa9\\xff"
            ECHO 'it\\'s'
            NOSUCH "\\xff"
            2 DECRBY number 4611686018427387904
            BLPOP missing 0.001
            LRANGE missing 0 -1
            SMEMBERS missing
            HGETALL missing
            SADD set 1 2 3 4 5 6 7 8 9 10 11
            SMEMBERS set
            HSET hash a 1 b 2 c 3 d 4 e 5 f 6 g 7 h 8 i 9 j 10
            HGETALL hash
            ZADD sorted 1.5 a -inf b 1e300 c
            ZSCORE sorted a
            ZRANGE sorted 0 -1 WITHSCORES
            XADD stream 1-1 field value
            XREAD STREAMS stream 0
            COMMAND INFO set
            COMMAND DOCS set
            ACL GETUSER default
            INFO cluster
            MULTI
            INCR hash
            INFO cluster
            SMEMBERS set
            EXEC
            EVAL "return {{}, {map={}}, {set={}}, {err='E \\\\200'}, {ok='s \\\\200'}, {double=1/0}, {{{1}}}}" 0
            EVAL "redis.setresp(3) return {true, false, {verbatim_string={format='txt', string='a\\\\nb'}}}" 0
            EVAL "return {{map={[{1,2}]={1,{2,3}}}}, {map={[5]={7}}}, {map={[{ok='s'}]={map={k={1,2}}}}}}" 0
            EVAL "redis.setresp(3) return {{map={[true]={set={a=1}}}}, {map={[{err='E'}]={}}}}" 0
            CLIENT TRACKING ON
            GET watched
            SET watched 1
            PING
            CLIENT TRACKING OFF
            "unbalanced
            -1 PING
            """;

    private final Cinnabar server = Cinnabar.embedded().set("io-threads", "1").start();
    private final Connection other = Outcome.connect(server.port());

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        other.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--no-raw", "--csv", "--json", "--quoted-json", "-d , -D .", "--show-pushes yes"})
    void printsTheSameInAPipe(String format) throws Exception {
        for (String protocol : List.of("-2", "-3")) {
            assertSameInAPipe(protocol + " " + format, EVERY_TYPE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-e NOSUCH", "-r 2 -x APPEND key", "--pipe", "--scan --no-raw", "INFO nosuch", "QUIT"})
    void hasTheSameModes(String arguments) throws Exception {
        assertSameInAPipe(arguments, "SET a 1\r\nNOSUCH\r\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-2 < input", "-3 < input", "--raw < input", "-3 ECHO \"$(printf 'a\\377')\"", "PING | cat"})
    void printsTheSameOnATerminal(String arguments) throws Exception {
        Files.writeString(directory.resolve("input"), EVERY_TYPE);
        String theirs = readAll(onTerminal(REDIS_CLI, arguments));
        reset();
        assertThat(readAll(onTerminal(OUR_CLI, arguments))).isEqualTo(theirs).contains("\r\n");
    }

    @Test
    void promptsCompletesAndKeepsSecretsOutOfItsHistory() throws Exception {
        other.call("ACL", "SETUSER", "ann", "on", ">secret", "+@all", "~*", "&*");
        Process cli = onTerminal(OUR_CLI, "");
        try {
            await(cli, ":" + server.port() + "> ");
            type(cli, "sele\t", "index");
            type(cli, "2\r", "[2]> ");
            type(cli, "auth ann secret\r", "OK", "> ");
            type(cli, "atuh ann secret\r", "unknown command", "> ");
            type(cli, "echo 'a\\b!!'\r", "\"a\\\\b!!\"", "> ");
            type(cli, "subscribe news\r", "Reading messages");
            other.call("PUBLISH", "news", "extra");
            await(cli, "3) \"extra\"", "Reading messages");
            type(cli, "p", "(subscribed mode)> ");
            type(cli, "ing\r", "\"pong\"", "Reading messages");
            type(cli, "\3", "[2]> ");
            type(cli, "monitor\r", "OK");
            type(cli, "\3", "[2]> ");
            type(cli, "acl whoami\r", "\"ann\"", "> ");
            type(cli, "\4");
            assertThat(cli.waitFor()).isZero();
        } finally {
            cli.destroy();
        }
        Path history = directory.resolve("history");
        assertThat(Files.readAllLines(history))
                .containsExactly("select 2", "echo 'a\\b!!'", "subscribe news", "ping", "acl whoami");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                .isEqualTo("rw-------");
    }

    private void assertSameInAPipe(String options, String input) throws Exception {
        String arguments = ("-p " + server.port() + " " + options).strip();
        Files.writeString(directory.resolve("input"), input);
        reset();
        Process theirs = start("sh", "-c", REDIS_CLI + " " + arguments + " < input 2> errors");
        String output = readAll(theirs);
        Outcome expected = new Outcome(theirs.waitFor(), output, Files.readString(directory.resolve("errors")));
        reset();
        Outcome ours = Outcome.of(streams -> new CliProgram(streams, _ -> 1), List.of(arguments.split(" ", -1)), input);
        assertThat(ours.output()).as(options).isEqualTo(expected.output());
        assertThat(ours).as(options).isEqualTo(expected);
    }

    private void reset() {
        other.call("FLUSHALL");
        other.call("SET", "key", "value");
    }

    private Process onTerminal(String program, String arguments) throws IOException {
        String command = "stty rows 40 cols 120; exec " + program + " -p " + server.port() + " " + arguments;
        return start("script", "-qec", command, "/dev/null");
    }

    private Process start(String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().put("TERM", "xterm");
        builder.environment().put("SHELL", "/bin/sh");
        builder.environment().put("REDISCLI_HISTFILE", "history");
        return builder.start();
    }

    private static String readAll(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), ISO_8859_1);
    }

    private static void type(Process process, String keys, String... answers) throws IOException {
        process.getOutputStream().write(keys.getBytes(ISO_8859_1));
        process.getOutputStream().flush();
        await(process, answers);
    }

    private static void await(Process process, String... texts) throws IOException {
        for (String text : texts) {
            StringBuilder seen = new StringBuilder();
            while (seen.indexOf(text) < 0) {
                int next = process.getInputStream().read();
                assertThat(next).as("waiting for %s after %s", text, seen).isNotNegative();
                seen.append((char) next);
            }
        }
    }
}
