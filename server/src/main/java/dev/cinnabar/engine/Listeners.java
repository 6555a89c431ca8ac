package dev.cinnabar.engine;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Setting;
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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The listening sockets, which follow the {@code port}, {@code tls-port} and {@code bind} settings. */
final class Listeners {
    private static final long ACCEPT_PAUSE_MILLIS = 500;
    private static final String PORT_FAILURE = "Unable to listen on this port. Check server logs.";

    private final Server server;
    private final Config config;
    private final Transport transport;
    private final SideLoop loop;
    private final Reception reception;
    private final Port plain;
    private final Port secure;
    private volatile CompletableFuture<?> opening = CompletableFuture.completedFuture(null);
    private boolean ownsUnixSocket;

    Listeners(Server server, Transport transport, SideLoop loop, Reception reception) {
        this.server = server;
        this.config = server.config();
        this.transport = transport;
        this.loop = loop;
        this.reception = reception;
        plain = new Port(Settings.PORT, reception::receive);
        secure = new Port(Settings.TLS.port, reception::receiveWithTls);
        config.onChange(Settings.PORT, _ -> reopenTcp(PORT_FAILURE));
        config.onChange(Settings.TLS.port, _ -> reopenTcp(PORT_FAILURE));
        config.onChange(Settings.BIND, _ -> reopenTcp("Failed to bind to specified addresses."));
    }

    /** Opens the configured sockets that are not open yet. */
    void open() {
        followSettings();
        openUnixSocket();
    }

    /** Listens for plain connections on a port that the system picks, and returns it. */
    int openFreePort() {
        return plain.open(0);
    }

    /** Listens on a further port for good, and returns its number, which the system picks if it is 0. */
    int openOther(int number, Consumer<Channel> receiver) {
        return new Port(Settings.CLUSTER.port, receiver).open(number);
    }

    /** Both ports close before either opens, so that one can take the other's number. */
    private void followSettings() {
        plain.closeIfOutdated();
        secure.closeIfOutdated();
        plain.openIfWanted();
        secure.openIfWanted();
    }

    /** Connections that are open stay. After a failure, the old settings come back and this is called again. */
    private void reopenTcp(String failure) {
        try {
            followSettings();
        } catch (ConfigException e) {
            server.log().log(WARNING, e.getMessage());
            throw new ConfigException(failure);
        }
    }

    private void openUnixSocket() {
        Path path = config.file(Settings.UNIXSOCKET);
        if (path == null) {
            return;
        }
        try {
            Files.deleteIfExists(path);
            listen(transport.newUnixListener(), transport.unixAddress(path), path.toString(), reception::receive);
            ownsUnixSocket = true;
            if (config.get(Settings.UNIXSOCKETPERM) != 0) {
                Files.setPosixFilePermissions(path, FileModes.permissions(config.get(Settings.UNIXSOCKETPERM)));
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

    void deferClientsUntil(CompletableFuture<?> moment) {
        opening = moment;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void whenOpen(Runnable action) {
        opening.thenRun(action);
    }

    private void listen(ServerChannel channel, SocketAddress address, String name, Consumer<Channel> receiver) {
        channel.config().setOption(ChannelOption.SO_BACKLOG, config.get(Settings.TCP_BACKLOG));
        channel.pipeline().addLast(new Acceptor(receiver));
        Throwable failure = loop.register(channel).awaitUninterruptibly().cause();
        if (failure == null) {
            failure = channel.bind(address).awaitUninterruptibly().cause();
        }
        if (failure != null) {
            channel.close().awaitUninterruptibly();
            throw new ConfigException("Could not listen on " + name + ": " + failure.getMessage());
        }
    }

    /** The sockets of one port setting, on all the addresses. */
    private final class Port {
        private final Setting<Integer> setting;
        private final Consumer<Channel> receiver;
        private final List<Channel> channels = new ArrayList<>();
        private List<String> boundNames = List.of();
        private int boundNumber;

        Port(Setting<Integer> setting, Consumer<Channel> receiver) {
            this.setting = setting;
            this.receiver = receiver;
        }

        void closeIfOutdated() {
            if (boundNumber != config.get(setting) || !boundNames.equals(config.get(Settings.BIND))) {
                channels.forEach(loop::close);
                channels.clear();
            }
        }

        void openIfWanted() {
            if (channels.isEmpty() && config.get(setting) != 0) {
                open(config.get(setting));
            }
        }

        /** Returns the number, which the system picks if it is 0. */
        int open(int number) {
            boundNames = config.get(Settings.BIND);
            boundNumber = number;
            List<InetAddress> addresses = new ArrayList<>();
            boundNames.forEach(name -> addIfPresent(name, addresses));
            if (addresses.stream().anyMatch(InetAddress::isAnyLocalAddress)) {
                // Java's sockets always serve both families, so one must stand for all addresses, and filter.
                bind(new InetSocketAddress(number), local -> addresses.stream().anyMatch(to -> covers(to, local)));
            } else {
                addresses.forEach(address -> bind(new InetSocketAddress(address, boundNumber), _ -> true));
            }
            return boundNumber;
        }

        private void bind(InetSocketAddress address, Predicate<InetAddress> served) {
            ServerChannel channel = transport.newTcpListener();
            channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
            listen(channel, address, NetUtil.toSocketAddressString(address), accepted -> {
                if (accepted.localAddress() instanceof InetSocketAddress local && served.test(local.getAddress())) {
                    receiver.accept(accepted);
                } else {
                    accepted.unsafe().closeForcibly();
                }
            });
            channels.add(channel);
            boundNumber = ((InetSocketAddress) channel.localAddress()).getPort();
        }
    }

    private final class Acceptor extends ChannelInboundHandlerAdapter {
        private final Consumer<Channel> receiver;

        Acceptor(Consumer<Channel> receiver) {
            this.receiver = receiver;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (opening.isDone()) {
                receiver.accept((Channel) message);
            } else {
                opening.thenRunAsync(() -> receiver.accept((Channel) message), loop.executor());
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
