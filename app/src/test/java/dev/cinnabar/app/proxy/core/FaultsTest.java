package dev.cinnabar.app.proxy.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.app.proxy.redis.RedisProtocol;
import dev.cinnabar.net.Requests;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @AutoClose
    private final TestProxy kit = new TestProxy();

    private final CompletableFuture<Loop> clientsLoop = new CompletableFuture<>();

    @Test
    void aReplyThatCannotBeMergedCostsItsClientButNoReadBuffers() {
        int server = kit.newServer().port();
        kit.connect(server).call("SETRANGE k 5000000 v");
        Pool pool = kit.proxy().newPool("test", new Faulty(), TestProxy.DEFAULTS);
        TestProxy.route(pool, null, server);
        assertThat(kit.connect(TestProxy.listen(pool)).send("PING").isClosed()).isTrue();
        Loop loop = clientsLoop.join();
        assertThat(CompletableFuture.supplyAsync(loop.readBuffers()::sharedBytes, loop::execute)
                        .join())
                .isZero();
    }

    /** Takes any input for a GET of two parts, and runs out of memory when it should merge them. */
    private final class Faulty implements Protocol {
        private final Protocol redis = new RedisProtocol();

        @Override
        public Session newSession(Client client) {
            clientsLoop.complete(client.lane().loop());
            return new Session() {
                @Override
                public int serve(byte[] bytes, int from, int to) {
                    Request whole = client.newRequest().then(_ -> {
                        throw new OutOfMemoryError("as the test wants");
                    });
                    Backend server = client.lane().router().primaries().getFirst();
                    whole.parts().forServer(server).bytes().add(Requests.of("GET", "k"));
                    whole.parts().forServer(server).bytes().add(Requests.of("GET", "k"));
                    whole.parts().dispatch();
                    return to;
                }

                @Override
                public long neededBytes() {
                    return 0;
                }
            };
        }

        @Override
        public Framer newFramer() {
            return redis.newFramer();
        }

        @Override
        public byte[] probe() {
            return redis.probe();
        }

        @Override
        public void writeFailure(Buffer reply, String cause) {
            redis.writeFailure(reply, cause);
        }
    }
}
