package dev.cinnabar.app.proxy.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.app.proxy.redis.RedisProtocol;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** No bound counts an array that only a parser's stale pointer keeps. */
class IdleMemoryTest {
    /** Longer than any array that a loop keeps as a spare. */
    private static final String HUGE = "v".repeat(17 << 20);

    @AutoClose
    private final TestProxy kit = new TestProxy();

    private final List<WeakReference<byte[]>> hugeArrays = new CopyOnWriteArrayList<>();

    @Test
    void aClientKeepsNoInputWhoseLastRequestWasShort() {
        Talk client = kit.connect(start());
        assertThat(client.pipeline("MULTI", "SET k " + HUGE, "EXEC")).endsWith("[+OK]");
        awaitCollection();
    }

    @Test
    void aSubscriberKeepsNoMessage() {
        int port = start();
        Talk subscriber = kit.connect(port);
        subscriber.call("SUBSCRIBE c");
        assertThat(kit.connect(port).call("PUBLISH c " + HUGE)).isEqualTo(":1");
        assertThat(subscriber.read().length()).isGreaterThan(HUGE.length());
        awaitCollection();
    }

    private int start() {
        Pool pool = kit.proxy().newPool("test", watch(Protocol.class, new RedisProtocol()), TestProxy.DEFAULTS);
        TestProxy.route(pool, null, kit.newServer().port());
        return TestProxy.listen(pool);
    }

    /** Notes the arrays that the protocol's sessions and framers are shown. */
    private <T> T watch(Class<T> type, T target) {
        InvocationHandler handler = (_, method, arguments) -> {
            if (arguments != null && arguments[0] instanceof byte[] array && array.length > HUGE.length()) {
                hugeArrays.add(new WeakReference<>(array));
            }
            Object result = method.invoke(target, arguments);
            return result instanceof Session session
                    ? watch(Session.class, session)
                    : result instanceof Protocol.Framer framer ? watch(Protocol.Framer.class, framer) : result;
        };
        return type.cast(
                java.lang.reflect.Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private void awaitCollection() {
        assertThat(hugeArrays).isNotEmpty();
        TestProxy.await("the arrays are garbage", () -> {
            System.gc();
            return hugeArrays.stream().allMatch(array -> array.refersTo(null));
        });
    }
}
