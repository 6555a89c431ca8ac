package dev.cinnabar.app.proxy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.HashedServers;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.app.proxy.core.PoolOptions;
import dev.cinnabar.app.proxy.core.Proxy;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.app.proxy.redis.RedisProtocol;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.engine.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A proxy with two loops in front of embedded servers, all on loopback. A key's shard is its first digit, else 0. */
public final class TestProxy implements AutoCloseable {
    /** No passwords, TLS or limits. */
    public static final PoolOptions DEFAULTS = new PoolOptions(
            new PoolOptions.Clients(0, Map.of(), true, null), new PoolOptions.Servers(1, 0, false, "", "", 0, null));

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final Proxy proxy;

    public TestProxy() {
        this(Proxy.DEFAULT_BUFFER_BYTES);
    }

    public TestProxy(long mostBufferBytes) {
        Transport transport = Transport.valueOf(
                System.getProperty("transport", Transport.fastestThatPolls().name()));
        proxy = new Proxy(2, mostBufferBytes, transport, System.getLogger("test"));
    }

    public Proxy proxy() {
        return proxy;
    }

    /** Takes names and values of settings. */
    public Cinnabar newServer(String... settings) {
        Cinnabar.Builder builder = Cinnabar.embedded().set("io-threads", "1");
        for (int i = 0; i < settings.length; i += 2) {
            builder.set(settings[i], settings[i + 1]);
        }
        return closeLater(builder.start());
    }

    public Pool newPool(PoolOptions options) {
        return proxy.newPool("test", new RedisProtocol(), options);
    }

    /** Routes the pool to the servers on these ports, and returns once that has taken effect. */
    public static void route(Pool pool, HashedServers.Ejection ejection, int... ports) {
        List<Backend> backends = IntStream.of(ports)
                .mapToObj(port -> pool.backend("s" + port, InetSocketAddress.createUnresolved("127.0.0.1", port)))
                .toList();
        Router router =
                new HashedServers(pool, backends, live -> key -> live.get(firstDigit(key) % live.size()), ejection);
        pool.route(_ -> router).orTimeout(30, SECONDS).join();
    }

    /** Returns the port. */
    public static int listen(Pool pool) {
        var door = new PoolOptions.Door(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128, 0, false);
        return ((InetSocketAddress) pool.listen(door)).getPort();
    }

    /** Starts a Redis pool, and returns its port. */
    public int start(PoolOptions options, int... serverPorts) {
        Pool pool = newPool(options);
        route(pool, null, serverPorts);
        return listen(pool);
    }

    public Talk connect(int port) {
        return closeLater(new Talk(port));
    }

    public <T extends AutoCloseable> T closeLater(T thing) {
        opened.add(thing);
        return thing;
    }

    public static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + SECONDS.toNanos(30);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as("waiting until " + what).isNegative();
            LockSupport.parkNanos(MILLISECONDS.toNanos(5));
        }
    }

    @Override
    public void close() throws IOException {
        proxy.close();
        for (AutoCloseable thing : opened.reversed()) {
            try {
                thing.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        }
        assertThat(proxy.fault()).isNotDone();
    }

    private static int firstDigit(Slice key) {
        return key.toString()
                        .chars()
                        .filter(letter -> letter >= '0' && letter <= '9')
                        .findFirst()
                        .orElse('0')
                - '0';
    }
}
