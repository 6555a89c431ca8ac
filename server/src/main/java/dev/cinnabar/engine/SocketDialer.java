package dev.cinnabar.engine;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.Wire;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens TCP connections on one loop, from {@code bind-source-addr}, and with TLS if the given setting is on. */
final class SocketDialer implements Dialer {
    private final SocketOwner loop;
    private final Transport transport;
    private final Config config;
    private final Setting<Boolean> usesTls;

    SocketDialer(SocketOwner loop, Transport transport, Setting<Boolean> usesTls) {
        this.loop = loop;
        this.transport = transport;
        config = loop.server().config();
        this.usesTls = usesTls;
    }

    @Override
    public Wire dial(Address address, Wire.Listener listener) {
        SocketWire wire = new SocketWire(loop, listener);
        String source = config.get(Settings.BIND_SOURCE_ADDR);
        if (source.isEmpty()) {
            connect(wire, address, null);
        } else {
            require(source, wire, local -> connect(wire, address, new InetSocketAddress(local, 0)));
        }
        return wire;
    }

    @Override
    public void resolve(String host, Consumer<Optional<String>> answer) {
        lookUp(host, found -> answer.accept(found.map(NetUtil::toAddressString)));
    }

    private void connect(SocketWire wire, Address address, @Nullable InetSocketAddress local) {
        require(address.host(), wire, remote -> {
            Channel channel = transport.newTcpConnection();
            // A link may carry a whole snapshot, for which the ring's small buffers would cost many more reads.
            channel.config().setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(512, 4096, 512 * 1024));
            channel.config().setOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0);
            if (config.get(Settings.TCP_KEEPALIVE) > 0) {
                transport.keepAlive(channel, config.get(Settings.TCP_KEEPALIVE));
            }
            if (config.get(usesTls)) {
                channel.pipeline().addLast(loop.server().tls().connecting(Runnable::run));
            }
            wire.connect(channel, new InetSocketAddress(remote, address.port()), local);
        });
    }

    /** Goes on with the host's address, unless the wire has been closed meanwhile or fails now. */
    private void require(String host, SocketWire wire, Consumer<InetAddress> next) {
        lookUp(host, found -> {
            try {
                if (wire.isOpen()) {
                    next.accept(found.orElseThrow(() -> new UnknownHostException("cannot resolve " + host)));
                }
            } catch (UnknownHostException | ChannelException e) {
                wire.fail(e);
            }
        });
    }

    /** The system's resolver blocks, so each name gets a short-lived thread. */
    private void lookUp(String host, Consumer<Optional<InetAddress>> answer) {
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null || host.isEmpty()) {
            loop.execute(() -> answer.accept(Optional.ofNullable(literal)));
            return;
        }
        Thread.ofPlatform().daemon().name("cinnabar-resolver").start(() -> {
            Optional<InetAddress> found = byName(host);
            loop.execute(() -> answer.accept(found));
        });
    }

    private static Optional<InetAddress> byName(String host) {
        try {
            return Optional.of(InetAddress.getByName(host));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
