package dev.cinnabar.commands.hyperloglog;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HyperLogLogCommandsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    private final RespClient client = server.connect();

    @Test
    void countsAndMergesInBothForms() {
        client.expect("""
                PFADD a a -> :1
                PFADD a a -> :0
                PFDEBUG DECODE a -> Z:12711 v:2,1 Z:3672
                PFADD b a b c -> :1
                PFDEBUG TODENSE b -> :1
                PFADD a d -> :1
                PFCOUNT a b absent -> :4
                PFMERGE a b -> +OK
                PFDEBUG ENCODING a -> +dense
                PFCOUNT a -> :4
                PFSELFTEST -> +OK
                """);
    }

    @Test
    void aCounterIsAStringThatCanBeCarriedOrSpoilt() {
        client.expect("PFADD a x y z -> :1");
        client.call("SET", "b", client.call("GET", "a").bytes());
        client.expect("""
                PFCOUNT b -> :3
                APPEND a x -> :27
                PFCOUNT a -> -INVALIDOBJ Corrupted HLL object detected
                PFMERGE b a -> -INVALIDOBJ Corrupted HLL object detected
                SETRANGE a 4 \0 -> :27
                PFADD a x -> -WRONGTYPE Key is not a valid HyperLogLog string value.
                SET n 1280072008 -> +OK
                PFCOUNT n -> -WRONGTYPE Key is not a valid HyperLogLog string value.
                """);
    }
}
