package dev.cinnabar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.params.SetParams;

class ClientLibrariesTest {
    @AutoClose
    private final Cinnabar server =
            Cinnabar.embedded().set("requirepass", "secret").start();

    @ParameterizedTest
    @EnumSource(names = {"RESP2", "RESP3"})
    void jedis(RedisProtocol protocol) {
        var config = DefaultJedisClientConfig.builder()
                .protocol(protocol)
                .password("secret")
                .clientName("app")
                .database(3)
                .build();
        try (Jedis jedis = new Jedis(new HostAndPort("127.0.0.1", server.port()), config)) {
            assertThat(jedis.set("greeting", "héllo", SetParams.setParams().nx().ex(100)))
                    .isEqualTo("OK");
            assertThat(jedis.mget("greeting", "absent")).containsExactly("héllo", null);
            assertThat(jedis.ttl("greeting")).isBetween(1L, 100L);
            assertThatThrownBy(() -> jedis.incr("greeting")).hasMessageContaining("not an integer");
            try (Pipeline pipeline = jedis.pipelined()) {
                IntStream.range(0, 1000).forEach(_ -> pipeline.incr("n"));
            }
            assertThat(jedis.incrByFloat("n", 0.1)).isEqualTo(1000.1);
            assertThat(jedis.clientInfo()).contains("name=app", "db=3");
            assertThat(jedis.info("server")).contains("redis_version:8.8.0", "cinnabar_version:");
        }
    }

    @ParameterizedTest
    @EnumSource
    void lettuce(ProtocolVersion protocol) throws Exception {
        RedisURI uri = RedisURI.Builder.redis("127.0.0.1", server.port())
                .withPassword("secret".toCharArray())
                .build();
        try (RedisClient client = RedisClient.create(uri)) {
            client.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
            var commands = client.connect().sync();
            IntStream.range(0, 100).forEach(i -> commands.set("key" + i, "v" + i, SetArgs.Builder.px(100_000)));
            assertThat(commands.getdel("key7")).isEqualTo("v7");
            assertThat(ScanIterator.scan(commands).stream().distinct()).hasSize(99);
            assertThat(commands.configGet("databases")).containsEntry("databases", "16");

            var messages = new LinkedBlockingQueue<String>();
            var subscriber = client.connectPubSub();
            subscriber.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(String channel, String message) {
                    messages.add(message);
                }
            });
            subscriber.sync().subscribe("news");
            var popped = client.connect().async().blpop(60, "queue");
            commands.multi();
            commands.publish("news", "queued");
            commands.eval("return redis.call('RPUSH', KEYS[1], 'job')", ScriptOutputType.INTEGER, "queue");
            assertThat(commands.exec()).containsExactly(1L, 1L);
            assertThat(popped.get().getValue()).isEqualTo("job");
            assertThat(messages.poll(1, TimeUnit.MINUTES)).isEqualTo("queued");
        }
    }
}
