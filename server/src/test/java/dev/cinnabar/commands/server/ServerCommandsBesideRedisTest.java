package dev.cinnabar.commands.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("peer")
class ServerCommandsBesideRedisTest {
    private static final String REQUESTS = """
            HELLO x; HELLO 4; HELLO 2 auth a; HELLO 2 foo; HELLO 2 setname; HELLO 2 auth bob x; HELLO 2 setname a\1
            AUTH x; AUTH default x; AUTH DEFAULT x; AUTH a b c; ECHO a; ROLE; SELECT 99999999999; SELECT 16
            CLIENT; CLIENT nope; CLIENT GETNAME; CLIENT SETNAME a\1; CLIENT SETNAME a:=; CLIENT GETNAME
            CLIENT SETINFO foo x; CLIENT SETINFO lib-name a\1; CLIENT SETINFO LIB-VER 1(2)
            CLIENT LIST type x; CLIENT LIST type master; CLIENT LIST id x; CLIENT LIST id -1; CLIENT LIST id; CLIENT LIST foo
            CLIENT KILL 127.0.0.1:1; CLIENT KILL id 0; CLIENT KILL id 9999 type; CLIENT KILL type x; CLIENT KILL user bob
            CLIENT KILL skipme x; CLIENT KILL maxage x; CLIENT KILL maxage 0; CLIENT KILL foo bar; CLIENT KILL user default
            CLIENT PAUSE x; CLIENT PAUSE -1; CLIENT PAUSE 9223372036854775807; CLIENT PAUSE x x; CLIENT PAUSE 1 all x
            CLIENT PAUSE 0; CLIENT UNPAUSE; CLIENT REPLY x; CLIENT REPLY on; CLIENT NO-EVICT x; CLIENT NO-TOUCH x
            CONFIG SET a b c; CONFIG SET nope 1; CONFIG SET timeout 1 TIMEOUT 2; CONFIG SET dir .; CONFIG GET TimeOut time*
            CONFIG REWRITE; COMMAND LIST filterby x y; COMMAND LIST filterby aclcat nope; COMMAND LIST x
            COMMAND INFO nope config|get|x get|x get; COMMAND DOCS nope; COMMAND GETKEYS nope a; COMMAND GETKEYS memory foo
            MEMORY USAGE k samples; MEMORY USAGE k samples -1; MEMORY USAGE k samples x; MEMORY USAGE k samples 1 samples 2
            SHUTDOWN x; SHUTDOWN save nosave; SHUTDOWN abort; SHUTDOWN abort now; LOLWUT version x; INFO nope
            DEBUG foo; DEBUG sleep; DEBUG object nope; DEBUG protocol x; DEBUG protocol map; DEBUG protocol bignum
            DEBUG protocol verbatim; DEBUG protocol set; DEBUG quicklist-packed-threshold x; DEBUG error x; DEBUG digest
            DEBUG populate x; DEBUG populate 2 k 10; GET k:1; DEBUG populate 1 j 3; GET j:0
            RPUSH l a 1; SADD s a b; HSET h a 1 b 2; ZADD z 1.5 a 2 b; EXPIRE s 1000
            DEBUG digest-value nope k:1 l s h z; SELECT 3; SET a 1; DEBUG digest; FLUSHALL; RESET
            """;

    @Test
    void repliesAreTheSame() {
        try (var redis = RealRedis.start("--enable-debug-command", "yes");
                var server = new TestServer("enable-debug-command", "yes");
                var theirs = redis.connect()) {
            RespClient ours = server.connect();
            for (String protocol : List.of("2", "3")) {
                theirs.call("HELLO", protocol);
                ours.call("HELLO", protocol);
                for (String request : REQUESTS.strip().split("; |\n", -1)) {
                    assertThat(ours.ask(request)).as(request).isEqualTo(theirs.ask(request));
                }
            }
        }
    }
}
