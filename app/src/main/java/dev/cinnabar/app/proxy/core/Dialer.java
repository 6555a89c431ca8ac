package dev.cinnabar.app.proxy.core;

import dev.cinnabar.config.ConfigException;
import dev.cinnabar.engine.Transport;
import dev.cinnabar.tls.Tls;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Connects one loop's links. It answers on that loop, and never before it has returned. */
final class Dialer {
    private final Loop loop;
    private final Transport transport;
    private final Executor helpers;

    Dialer(Loop loop, Transport transport, Executor helpers) {
        this.loop = loop;
        this.transport = transport;
        this.helpers = helpers;
    }

    void dial(SocketAddress address, @Nullable Tls tls, Link link) {
        if (address instanceof InetSocketAddress named && named.isUnresolved()) {
            helpers.execute(() -> {
                var found = new InetSocketAddress(named.getHostString(), named.getPort());
                loop.execute(() -> connect(found, tls, link));
            });
        } else {
            loop.execute(() -> connect(address, tls, link));
        }
    }

    private void connect(SocketAddress address, @Nullable Tls tls, Link link) {
        try {
            if (address instanceof UnixDomainSocketAddress unix) {
                connect(transport.newUnixConnection(), transport.unixAddress(unix.getPath()), tls, link);
            } else if (address instanceof InetSocketAddress named && named.isUnresolved()) {
                link.fail("cannot resolve " + named.getHostString());
            } else {
                Channel channel = transport.newTcpConnection();
                transport.keepAlive(channel, Loop.KEEPALIVE_SECONDS);
                connect(channel, address, tls, link);
            }
        } catch (ChannelException | ConfigException e) {
            link.fail(String.valueOf(e.getMessage()));
        }
    }

    private void connect(Channel channel, SocketAddress address, @Nullable Tls tls, Link link) {
        if (!link.adopt(channel)) {
            channel.unsafe().closeForcibly();
            return;
        }
        channel.config().setOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0);
        loop.chooseBuffers(channel, tls != null);
        ChannelFuture registered = loop.register(channel);
        SslHandler secured = tls == null ? null : tls.connecting(helpers);
        if (secured != null) {
            channel.pipeline().addLast(secured);
        }
        channel.pipeline().addLast(link);
        Runnable shakeHands =
                secured == null ? link::connected : () -> after(secured.handshakeFuture(), link, link::connected);
        after(registered, link, () -> after(channel.connect(address), link, shakeHands));
    }

    private static void after(io.netty.util.concurrent.Future<?> step, Link link, Runnable next) {
        step.addListener(done -> {
            if (done.isSuccess()) {
                next.run();
            } else {
                link.fail(Tls.explain(done.cause()));
            }
        });
    }
}
