package dev.cinnabar.recipes;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.junit.TempRedis;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.executors.CommandExecutor;

/** A server and a client for each test. Spans of time are hours, so that the time a test really takes does not count. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnServer {
    @TempRedis
    private Cinnabar server;

    RedisClient redis;

    @BeforeEach
    void connect() {
        redis = RedisClient.create(address());
    }

    @AfterEach
    void disconnect() {
        redis.close();
    }

    HostAndPort address() {
        return new HostAndPort(server.host(), server.port());
    }

    void pass(Duration time) {
        server.advanceClock(time);
    }

    /** A client that lets something happen in each gap between its commands, as a race or a crash would. */
    UnifiedJedis afterEachCommand(Runnable event) {
        CommandExecutor interrupted = new CommandExecutor() {
            @Override
            public <T> T executeCommand(CommandObject<T> command) {
                T reply = redis.executeCommand(command);
                event.run();
                return reply;
            }

            @Override
            public void close() {}
        };
        return RedisClient.builder()
                .hostAndPort(address())
                .commandExecutor(interrupted)
                .build();
    }
}
