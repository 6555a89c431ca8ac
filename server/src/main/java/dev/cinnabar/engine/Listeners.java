package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The listening sockets, which follow the {@code port} and {@code bind} settings. */
final class Listeners {
    private static final long ACCEPT_PAUSE_MILLIS = 500;

    private final Server server;
    private final Config config;
    private final Transport transport;
    private final AcceptLoop loop;
    private final Reception reception;
    private final List<Channel> tcp = new ArrayList<>();
    private boolean ownsUnixSocket;

    Listeners(Server server, Transport transport, AcceptLoop loop, Reception reception) {
        this.server = server;
        this.config = server.config();
        this.transport = transport;
        this.loop = loop;
        this.reception = reception;
        config.onChange(Settings.PORT, _ -> reopenTcp("Unable to listen on this port. Check server logs."));
        config.onChange(Settings.BIND, _ -> reopenTcp("Failed to bind to specified addresses."));
    }

    /** Listens on the configured addresses, and returns the port, which the system picks if it is 0. */
    int openTcp(int port) {
        List<InetAddress> addresses = new ArrayList<>();
        for (String name : config.get(Settings.BIND)) {
            addIfPresent(name, addresses);
        }
        if (addresses.stream().anyMatch(InetAddress::isAnyLocalAddress)) {
            // Java's sockets always serve both families, so one must stand for all addresses, and filter.
            return listenTcp(
                    new InetSocketAddress(port), local -> addresses.stream().anyMatch(bound -> covers(bound, local)));
        }
        int actual = port;
        for (InetAddress address : addresses) {
            actual = listenTcp(new InetSocketAddress(address, actual), _ -> true);
        }
        return actual;
    }

    /** Connections that are open stay. After a failure, the old settings come back and this is called again. */
    private void reopenTcp(String failure) {
        tcp.forEach(loop::close);
        tcp.clear();
        try {
            if (config.get(Settings.PORT) != 0) {
                openTcp(config.get(Settings.PORT));
            }
        } catch (ConfigException e) {
            server.log().log(WARNING, e.getMessage());
            throw new ConfigException(failure);
        }
    }

    void openUnixSocket() {
        Path path = config.file(Settings.UNIXSOCKET);
        if (path == null) {
            return;
        }
        try {
            Files.deleteIfExists(path);
            listen(transport.newUnixListener(), transport.unixAddress(path), path.toString(), _ -> true);
            ownsUnixSocket = true;
            if (config.get(Settings.UNIXSOCKETPERM) != 0) {
                Files.setPosixFilePermissions(path, permissions(config.get(Settings.UNIXSOCKETPERM)));
            }
        } catch (IOException e) {
            throw new ConfigException("Could not listen on " + path + ": " + e);
        }
    }

    /** For a server whose loops have ended. */
    void removeUnixSocket() {
        Path path = config.file(Settings.UNIXSOCKET);
        if (ownsUnixSocket && path != null) {
            try {
                Files.deleteIfExists(path);
            } catch (IOException e) {
                server.log().log(WARNING, "Could not remove " + path + ": " + e);
            }
        }
    }

    /** A name that starts with a minus may be missing from this machine. */
    private static void addIfPresent(String name, List<InetAddress> addresses) {
        boolean optional = name.startsWith("-");
        String host = optional ? name.substring(1) : name;
        try {
            InetAddress address =
                    InetAddress.getByName(host.equals("*") ? "0.0.0.0" : host.equals("::*") ? "::" : host);
            if (!optional || address.isAnyLocalAddress() || isOnThisMachine(address)) {
                addresses.add(address);
            }
        } catch (IOException e) {
            if (!optional) {
                throw new ConfigException("Could not listen on " + host + ": " + e.getMessage());
            }
        }
    }

    private static boolean isOnThisMachine(InetAddress address) throws IOException {
        return (address.isLoopbackAddress() && !(address instanceof Inet6Address))
                || NetworkInterface.getByInetAddress(address) != null;
    }

    private static boolean covers(InetAddress bound, InetAddress local) {
        return bound.isAnyLocalAddress() ? bound.getClass() == local.getClass() : bound.equals(local);
    }

    private int listenTcp(InetSocketAddress address, Predicate<InetAddress> served) {
        ServerChannel channel = transport.newTcpListener();
        channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
        listen(
                channel,
                address,
                NetUtil.toSocketAddressString(address),
                accepted ->
                        accepted.localAddress() instanceof InetSocketAddress local && served.test(local.getAddress()));
        tcp.add(channel);
        return ((InetSocketAddress) channel.localAddress()).getPort();
    }

    private void listen(ServerChannel channel, SocketAddress address, String name, Predicate<Channel> served) {
        channel.config().setOption(ChannelOption.SO_BACKLOG, config.get(Settings.TCP_BACKLOG));
        channel.pipeline().addLast(new Acceptor(served));
        Throwable failure = loop.register(channel).awaitUninterruptibly().cause();
        if (failure == null) {
            failure = channel.bind(address).awaitUninterruptibly().cause();
        }
        if (failure != null) {
            channel.close().awaitUninterruptibly();
            throw new ConfigException("Could not listen on " + name + ": " + failure.getMessage());
        }
    }

    private static Set<PosixFilePermission> permissions(int mode) {
        Set<PosixFilePermission> granted = EnumSet.noneOf(PosixFilePermission.class);
        int bit = 0400;
        for (PosixFilePermission permission : PosixFilePermission.values()) {
            if ((mode & bit) != 0) {
                granted.add(permission);
            }
            bit >>= 1;
        }
        return granted;
    }

    private final class Acceptor extends ChannelInboundHandlerAdapter {
        private final Predicate<Channel> served;

        Acceptor(Predicate<Channel> served) {
            this.served = served;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            Channel accepted = (Channel) message;
            if (served.test(accepted)) {
                reception.receive(accepted);
            } else {
                accepted.unsafe().closeForcibly();
            }
        }

        /** Out of file descriptors, most likely. Trying again at once would only spin. */
        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            server.log().log(WARNING, "Could not accept a connection: " + cause.getMessage());
            context.channel().config().setAutoRead(false);
            context.executor()
                    .schedule(
                            () -> context.channel().config().setAutoRead(true),
                            ACCEPT_PAUSE_MILLIS,
                            TimeUnit.MILLISECONDS);
        }
    }
}
