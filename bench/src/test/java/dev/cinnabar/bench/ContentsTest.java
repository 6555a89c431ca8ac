package dev.cinnabar.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.bench.Pipeline;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContentsTest {
    private static final List<String> CHANGES = List.of(
            "SET string a",
            "SET string b",
            "PEXPIREAT string 9999999999998",
            "PEXPIREAT string 9999999999999",
            "DEL string",
            "RPUSH list a b",
            "LMOVE list list LEFT RIGHT",
            "SADD set a",
            "SADD set b",
            "ZADD sorted 1 a",
            "ZADD sorted 2 a",
            "HSET hash a b",
            "HSET hash a c",
            "HPEXPIREAT hash 9999999999998 FIELDS 1 a",
            "HPEXPIREAT hash 9999999999999 FIELDS 1 a",
            "XADD stream 1 a b",
            "XADD stream 2 a b",
            "XGROUP CREATE stream team 0",
            "XREADGROUP GROUP team one STREAMS stream >",
            "XGROUP CREATECONSUMER stream team two",
            "XCLAIM stream team two 0 1",
            "ARSET array 5 a",
            "ARSET array 5 b",
            "ARSEEK array 9",
            "BF.ADD filter a",
            "BF.ADD filter b");

    @Test
    void everyChangeShowsAtItsKeyAlone() {
        try (Cinnabar server = Cinnabar.embedded().set("io-threads", "1").start();
                Pipeline connection = Servers.connect(server.port())) {
            connection.ask("SELECT 3");
            for (String change : CHANGES) {
                Contents before = Contents.of(Servers.target(server.port()));
                connection.ask(change);
                Contents after = Contents.of(Servers.target(server.port()));
                assertThat(after.digest()).as(change).isNotEqualTo(before.digest());
                assertThat(after.keysThatDiffer(before))
                        .as(change)
                        .singleElement()
                        .matches(key -> change.contains(key.substring("3/".length())));
            }
        }
    }
}
