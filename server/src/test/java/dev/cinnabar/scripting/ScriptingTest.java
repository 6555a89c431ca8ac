package dev.cinnabar.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ScriptingTest {
    private static final String LIBRARY = """
            #!lua name=shop
            local sold = 0
            redis.register_function('sell', function(keys, args)
              sold = sold + 1
              return {sold, redis.call('decrby', keys[1], args[1])}
            end)
            redis.register_function{function_name = 'stock', flags = {'no-writes'}, description = 'Reads.',
              callback = function(keys) return redis.call('get', keys[1]) end}
            """;

    @AutoClose
    private final TestServer server = new TestServer("script-max-memory", "16mb");

    @AutoClose
    private final RespClient client = server.connect();

    private String eval(String script) {
        return client.call("EVAL", script, 0).toString().replaceAll("[0-9a-f]{40}", "SHA");
    }

    @Test
    void longScriptsLeaveTheCacheSoonerUnlessLoaded() {
        String padding = " ".repeat(3_000_000);
        String loaded = client.call("SCRIPT", "LOAD", "return 0" + padding).text();
        for (int i = 1; i <= 13; i++) {
            assertThat(eval("return " + i + padding)).isEqualTo(":" + i);
        }
        assertThat(client.call("INFO", "stats").text()).contains("evicted_scripts:2\r\n");
        assertThat(client.call("EVALSHA", loaded, 0)).hasToString(":0");
    }

    @Test
    void convertsValuesBothWays() {
        assertThat(eval("return {7/2, 'a', true, false, {ok='OK'}, {err='MY own'}, {double=1.5}, {map={a=1}}, nil, 1}"))
                .isEqualTo("[:3, a, :1, nil, +OK, -MY own, 1.5, [a, :1]]");
        assertThat(eval("redis.call('zadd', 'z', 8589934592000001, 'm') return redis.call('zscore', 'z', 'm')"))
                .isEqualTo("8589934592000001");
        assertThat(eval("return {type(redis.call('get', 'none')), redis.call('hset', 'h', 0.1, 1e19)}"))
                .isEqualTo("[boolean, :1]");
        assertThat(
                        eval(
                                "redis.setresp(3) return {redis.call('hgetall', 'h').map['0.1'], type(redis.call('get', 'none'))}"))
                .isEqualTo("[1e+19, nil]");
        assertThat(eval("return redis.call('hgetall', 'h')")).isEqualTo("[0.1, 1e+19]");
    }

    @Test
    void errorsNameTheScriptAndTheLine() {
        client.ask("SET s text");
        assertThat(eval("local a\nreturn redis.call('incr', 's')"))
                .isEqualTo("-ERR value is not an integer or out of range script: SHA, on @user_script:2.");
        assertThat(eval("leaked = 1"))
                .isEqualTo("-ERR user_script:1: Attempt to modify a readonly table script: SHA, on @user_script:1.");
        assertThat(eval("return redis.pcall('multi')")).isEqualTo("-ERR This Redis command is not allowed from script");
        assertThat(eval("#!lua flags=no-writes\nredis.call('del', 's')")).startsWith("-ERR Write commands are not");
        assertThat(eval("error({err='a\\r\\n+forged'})")).startsWith("-a  +forged script:");
        assertThat(client.ask("SCRIPT DEBUG YES")).contains("no Lua debugger");
    }

    @Test
    void aCommandsErrorCountsOnceThoughItFailsTheScriptToo() {
        eval("return redis.call('select', 99)");
        eval("return redis.pcall('select', 99)");
        eval("redis.pcall('select', 99)");
        assertThat(client.call("INFO", "everything").text())
                .contains("errorstat_ERR:count=3\r\n")
                .containsPattern("cmdstat_select:calls=3,.*failed_calls=3")
                .containsPattern("cmdstat_eval:calls=3,.*failed_calls=2");
    }

    @Test
    void runawayScriptsLeaveTheServerWhole() {
        assertThat(eval("local t while true do t = {t} end")).startsWith("-ERR not enough memory");
        assertThat(eval("local function f() return 1 + f() end f()")).startsWith("-ERR user_script:1: stack overflow");
        assertThat(eval("cjson.decode_max_depth(1e9) cjson.decode(('['):rep(1e6))"))
                .contains("too many nested");
        assertThat(eval("return 1")).isEqualTo(":1");
    }

    @Test
    void errorsThatCopyALongStringCountAgainstTheMemoryLimit() {
        String hoard = "local s, t = ('x'):rep(2e6), {} for i = 1, 100 do t[i] = ";
        for (String copy : List.of("redis.error_reply(s)", "select(2, pcall(function() return _G[s] end))")) {
            Runtime.getRuntime().gc(); // Earlier garbage would hide the growth.
            assertThat(eval(hoard + copy + " end")).as(copy).startsWith("-ERR not enough memory");
        }
    }

    @Test
    void selectAndBlockingStayInsideTheScript() {
        assertThat(eval("redis.call('select', 1) redis.call('set', 'k', 'v') return redis.call('blpop', 'l', 0)"))
                .isEqualTo("nil");
        assertThat(client.ask("EXISTS k")).isEqualTo(":0");
        try (RespClient waiter = server.connect()) {
            waiter.send("BLPOP", "l", 0);
            server.awaitWaiters(1);
            eval("redis.call('lpush', 'l', 'first') redis.call('lpush', 'l', 'second')");
            assertThat(waiter.read()).hasToString("[l, second]");
        }
    }

    @Test
    void loadedScriptsStayAndOthersMakeWay() {
        String loaded = client.call("SCRIPT", "LOAD", "return 'loaded'").text();
        String once = client.call("EVAL", "return redis.sha1hex(ARGV[1])", 0, "return 0")
                .text();
        for (int i = 0; i < 600; i++) {
            assertThat(eval("return " + i)).isEqualTo(":" + i);
        }
        assertThat(client.call("SCRIPT", "EXISTS", loaded, once)).hasToString("[:1, :0]");
        assertThat(client.call("INFO", "memory").text()).contains("number_of_cached_scripts:501\r\n");
        assertThat(client.call("EVALSHA", loaded.toUpperCase(Locale.ROOT), 0)).hasToString("loaded");
        client.ask("SCRIPT FLUSH");
        assertThat(client.call("EVALSHA", loaded, 0).text()).startsWith("NOSCRIPT");
    }

    @Test
    void functionsKeepTheirStateAndSurviveADump() {
        assertThat(client.call("FUNCTION", "LOAD", LIBRARY)).hasToString("shop");
        client.ask("FCALL sell 1 k 2");
        assertThat(client.ask("FCALL SELL 1 k 3")).isEqualTo("[:2, :-5]");
        assertThat(client.ask("FCALL_RO sell 1 k 3")).contains("script with write flag");
        String listed = client.ask("FUNCTION LIST WITHCODE");
        byte[] dump = client.call("FUNCTION", "DUMP").bytes();

        assertThat(client.call("FUNCTION", "RESTORE", dump)).hasToString("-ERR Library shop already exists");
        assertThat(client.call("FUNCTION", "LOAD", LIBRARY.replace("shop", "other"))
                        .text())
                .contains("already exists");
        assertThat(client.call("FUNCTION", "LOAD", "REPLACE", LIBRARY + "redis.call('ping')")
                        .text())
                .contains("nonexistent global variable 'call'");
        assertThat(client.ask("FUNCTION LIST WITHCODE")).isEqualTo(listed);

        client.ask("FUNCTION FLUSH");
        assertThat(client.ask("FCALL stock 1 k")).isEqualTo("-ERR Function not found");
        client.call("FUNCTION", "RESTORE", dump);
        assertThat(client.ask("FUNCTION LIST WITHCODE")).isEqualTo(listed);
        assertThat(client.ask("FCALL_RO stock 1 k")).isEqualTo("-5");
    }

    @Test
    void transfersBetweenUndeclaredKeysAreNeverSeenHalfDone() {
        String transfer = "redis.call('decr', 'a' .. ARGV[1]) return redis.call('incr', 'a' .. ARGV[2])";
        List<Long> sums = IntStream.range(0, 4)
                .parallel()
                .boxed()
                .flatMap(worker -> {
                    try (RespClient own = server.connect()) {
                        return IntStream.range(0, 600)
                                .mapToObj(i -> {
                                    own.call("EVAL", transfer, 0, (i + worker) % 3, i * 7 % 3);
                                    return own.call("MGET", "a0", "a1", "a2").texts().stream()
                                            .mapToLong(text -> text == null ? 0 : Long.parseLong(text))
                                            .sum();
                                })
                                .toList()
                                .stream();
                    }
                })
                .toList();
        assertThat(sums).containsOnly(0L);
    }
}
