package dev.cinnabar.replication;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.Replicas;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.Test;

class DataAgeTest {
    /** A cluster would otherwise elect it, and have an empty shard. */
    @Test
    void aReplicaThatHasDroppedItsDataForAFullSyncIsNotFresh() {
        try (TestServer first = new TestServer("enable-debug-command", "yes", "repl-diskless-sync-delay", "0");
                TestServer second = new TestServer()) {
            RespClient primary = first.connect();
            RespClient replica = second.connect();
            Replication replication = Replication.of(second.server());
            for (int i = 0; i < 2000; i++) {
                primary.call("SET", "k" + i, i);
            }
            Replicas.follow(replica, first.port());
            assertThat(replication.millisSincePrimarySpoke()).isLessThan(Long.MAX_VALUE);

            replica.expect("CONFIG SET key-load-delay 1000 -> +OK");
            primary.expect("DEBUG CHANGE-REPL-ID -> +OK\nCLIENT KILL TYPE replica -> :1");
            await("it is loading", second.server().store()::isLoading);
            assertThat(replication.millisSincePrimarySpoke()).isEqualTo(Long.MAX_VALUE);

            replica.expect("CONFIG SET key-load-delay 0 -> +OK");
            Replicas.awaitCatchUp(primary, replica);
            assertThat(replication.millisSincePrimarySpoke()).isLessThan(Long.MAX_VALUE);
        }
    }
}
