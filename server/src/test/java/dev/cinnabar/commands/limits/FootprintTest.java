package dev.cinnabar.commands.limits;

import static dev.cinnabar.commands.limits.Fixtures.info;
import static dev.cinnabar.commands.limits.Fixtures.pipeline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When rounds start, on the real heap. */
class FootprintTest {
    private static final long MEGABYTE = 1 << 20;
    private static final String SMALL = "v".repeat(900);

    private final Cinnabar server = Cinnabar.embedded().set("io-threads", "2").start();
    private final RespClient client = new RespClient(server.port());

    @AfterEach
    void stop() {
        client.close();
        server.close();
    }

    /** Without compaction, the holes would grow to about 100 MB. */
    @Test
    void theFootprintFollowsTheLimitWhileSizesShift() {
        client.ask("CONFIG SET maxmemory 128mb maxmemory-policy allkeys-random");
        pipeline(client, 140_000, i -> "SET small" + i + " " + SMALL);
        for (int megabyte = 0; megabyte < 200; megabyte++) {
            String name = "large" + megabyte + ":";
            pipeline(client, 50, i -> "SETRANGE " + name + i + " 20000 v");
            assertThat(info(client, "allocator_active")).isLessThan((128 + 70) * MEGABYTE);
        }
        assertThat(info(client, "active_defrag_hits")).isPositive();
    }

    @Test
    void memoryGoesBackOnceACollectionIsThinnedOut() {
        pipeline(client, 50_000, i -> "HSET hash " + i + " " + SMALL);
        pipeline(client, 50_000, i -> "HDEL hash " + (i % 10 == 0 ? -1 : i));
        TestServer.await("the holes are gone", () -> info(client, "allocator_resident") < 24 * MEGABYTE);
        assertThat(client.ask("HGET hash 10")).isEqualTo(SMALL);
    }
}
