package dev.cinnabar.sentinel;

import static dev.cinnabar.testing.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.sentinel.Site.Running;
import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** SENTINEL FAILOVER under pipelined writes, from a client that stays with a server for as long as that lets it. */
final class PlannedFailover {
    private static final int PIPELINE = 50;
    private static final int WRITES_ON_EACH_SIDE = 2000;

    private final Site site;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private volatile boolean done;
    private long next;

    PlannedFailover(Site site) {
        this.site = site;
    }

    void checkThatNothingIsLost(int sentinelsAtOnce) {
        CompletableFuture<Void> writer = CompletableFuture.runAsync(this::write, task -> new Thread(task).start());
        Running successor;
        try {
            await("writes flow", () -> acknowledged.size() > WRITES_ON_EACH_SIDE);
            List<Running> asked = site.sentinels.subList(0, sentinelsAtOnce);
            asked.forEach(sentinel -> sentinel.client().send("SENTINEL", "FAILOVER", "g"));
            assertThat(asked.stream().map(sentinel -> sentinel.client().read().toString()))
                    .contains("+OK");
            successor = site.awaitSuccessor();
            Site.awaitFollowing(site.servers.getFirst(), successor);
            int before = acknowledged.size();
            await("writes flow again", () -> acknowledged.size() > before + WRITES_ON_EACH_SIDE);
        } finally {
            done = true;
            writer.join();
        }
        RespClient reader = site.connect(successor);
        int total = acknowledged.size();
        reader.call("SMEMBERS", "writes").texts().forEach(acknowledged::remove);
        assertThat(acknowledged.size())
                .as("lost of %d acknowledged writes", total)
                .isZero();
        assertThat(reader.ask("INFO stats")).contains("sync_full:0");
        String count = reader.ask("SCARD writes");
        await(
                "the old primary has them too",
                () -> Site.askAnew(site.servers.getFirst(), "SCARD writes").equals(count));
    }

    private void write() {
        try (RespClient sentinel = new RespClient(site.sentinels.getLast().port())) {
            while (!done) {
                long port = sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "g")
                        .get(1)
                        .integer();
                try (RespClient server = new RespClient((int) port)) {
                    writeUntilRefused(server);
                } catch (UncheckedIOException disconnected) {
                    // What was not acknowledged may be lost.
                }
            }
        }
    }

    private void writeUntilRefused(RespClient server) {
        while (!done) {
            long first = next;
            while (next < first + PIPELINE) {
                server.queue("SADD", "writes", "w" + next++);
            }
            for (long write = first; write < next; write++) {
                Reply reply = server.read();
                if (reply.isError()) {
                    return;
                }
                acknowledged.add("w" + write);
            }
        }
    }
}
