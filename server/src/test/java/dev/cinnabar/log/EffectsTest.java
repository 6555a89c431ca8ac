package dev.cinnabar.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.LogRecorder;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EffectsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();
    private final LogRecorder log = new LogRecorder(server.server().writeLog().replicas());

    @BeforeEach
    void selectDatabase() {
        server.server().store().setSweeping(false);
        expect("FLUSHDB => SELECT 0 | FLUSHDB");
    }

    @Test
    void logsOnlyWhatChangedData() {
        expect("""
                SET a 1 => SET a 1
                SET a 2 NX =>
                GET a =>
                LPUSH a 1 =>
                DEL b =>
                SELECT 3 =>
                SADD s 1 => SELECT 3 | SADD s 1
                SADD s 1 =>
                """);
    }

    @Test
    void statesDeadlinesInUnixMilliseconds() {
        expect("""
                SET a 1 EX 100 GET => SET a 1 PXAT T
                SETEX a 100 2 => SET a 2 PXAT T
                GETEX a PX 100000 => PEXPIREAT a T
                GETEX a PERSIST => PERSIST a
                EXPIRE a 100 NX => PEXPIREAT a T
                INCRBYFLOAT a 0.5 => SET a 2.5 KEEPTTL
                EXPIRE a -1 => DEL a
                MSETEX 1 a 1 NX EX 100 => MSETEX 1 a 1 PXAT T
                INCREX a EX 100 => SET a 2 PXAT T
                HSETEX h EX 100 FIELDS 2 f 1 g 2 => HSETEX h PXAT T FIELDS 2 f 1 g 2
                HEXPIRE h 200 GT FIELDS 1 f => HPEXPIREAT h T GT FIELDS 1 f
                HINCRBYFLOAT h f 0.5 => HSETEX h KEEPTTL FIELDS 1 f 1.5
                HGETEX h PXAT 1 FIELDS 1 f => HDEL h f
                """);
    }

    @Test
    void logsAnExpiryBeforeTheCommandThatMetIt() {
        expect("""
                MSETEX 3 a 1 b 1 c 1 EX 5 => MSETEX 3 a 1 b 1 c 1 PXAT T
                HSETEX h EX 5 FIELDS 2 f 1 g 1 => HSETEX h PXAT T FIELDS 2 f 1 g 1
                """);
        server.skipMillis(6000);
        expect("""
                INCR a => MULTI | DEL a | INCR a | EXEC
                MGET b c => DEL b | DEL c
                HPERSIST h FIELDS 1 g => HDEL h g
                HGET h f => HDEL h f
                """);
    }

    @Test
    void logsTransactionsAndScriptsAsTheirWrites() {
        expect("""
                MULTI =>
                SET a 1 =>
                SELECT 1 =>
                INCR a =>
                EXEC => MULTI | SET a 1 | SELECT 1 | INCR a | EXEC
                EVAL redis.call('incr','a');redis.call('get','a') 0 => incr a
                EVAL redis.call('incr','a');redis.call('incr','b');error('x') 0 => MULTI | incr a | incr b | EXEC
                EVAL redis.set_repl(redis.REPL_AOF);redis.call('incr','a') 0 =>
                PUBLISH news hello => PUBLISH news hello
                """);
    }

    @Test
    void logsAWokenPopAfterThePushThatFedIt() {
        RespClient waiter = server.connect();
        waiter.send("BLMPOP", 0, 2, "x", "q", "RIGHT", "COUNT", 5);
        server.awaitWaiters(1);
        expect("RPUSH q a b => RPUSH q a b | RPOP q 2");
    }

    @Test
    void logsWhatChanceAndTheClockDecided() {
        expect("""
                SADD s a => SADD s a
                SPOP s => SREM s a
                XADD x MAXLEN ~ 0 5-* f v => XADD x MAXLEN = 0 5-0 f v
                XADD x 6 f v => XADD x 6 f v
                XGROUP CREATE x g 0 => XGROUP CREATE x g 0
                XREADGROUP GROUP g c STREAMS x > => MULTI | XGROUP CREATECONSUMER x g c \
                | XCLAIM x g c 0 6-0 TIME T RETRYCOUNT 1 FORCE JUSTID LASTID 6-0 \
                | XGROUP SETID x g 6-0 ENTRIESREAD 2 | EXEC
                """);
    }

    @Test
    void carriesLargeValuesWholeAndCountsEveryByte() {
        String value = "v".repeat(1_000_003);
        long start = log.position();
        client.call("SETEX", "a", 100, value);
        client.call("APPEND", "a", value);
        List<List<String>> commands = log.take();
        assertThat(commands).hasSize(2).allMatch(words -> words.get(2).equals(value));
        long bytes = commands.stream()
                .flatMap(List::stream)
                .mapToLong(word -> word.length() + ("$" + word.length()).length() + 4)
                .sum();
        assertThat(log.position() - start).isEqualTo(bytes + 2L * "*5\r\n".length());
    }

    /** Each line has a command and its effects, with T for a time. */
    private void expect(String dialogue) {
        dialogue.lines().forEach(line -> {
            int arrow = line.indexOf(" =>");
            client.ask(line.substring(0, arrow));
            String effects =
                    log.take().stream().map(words -> String.join(" ", words)).collect(joining(" | "));
            assertThat(effects.replaceAll("\\d{13}", "T"))
                    .as(line)
                    .isEqualTo(line.substring(arrow + 3).strip());
        });
    }
}
