package dev.cinnabar.app.proxy.core;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.config.ConfigException;
import dev.cinnabar.engine.FileModes;
import dev.cinnabar.engine.Transport;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A pool's listening socket, which the first loop owns. */
final class Entrance extends ChannelInboundHandlerAdapter {
    private static final long ACCEPT_PAUSE_MILLIS = 500;

    private final Pool pool;
    private final Loop loop;
    private final ServerChannel channel;
    private final @Nullable Path file;

    /** Throws {@link ConfigException} with the cause. */
    Entrance(Pool pool, Transport transport, PoolOptions.Door door) {
        SocketAddress address = door.address();
        this.pool = pool;
        loop = pool.lanes().getFirst().loop();
        file = address instanceof UnixDomainSocketAddress unix ? unix.getPath() : null;
        channel = file == null ? transport.newTcpListener() : transport.newUnixListener();
        channel.config().setOption(ChannelOption.SO_BACKLOG, door.backlog());
        channel.pipeline().addLast(this);
        try {
            await(loop.register(channel));
            if (file == null) {
                if (door.reusePort()) {
                    transport.sharePort(channel);
                }
                bindTcp((InetSocketAddress) address);
            } else {
                bindUnix(file, transport, door.unixMode());
            }
        } catch (IOException e) {
            channel.close().awaitUninterruptibly();
            String shown =
                    address instanceof InetSocketAddress tcp ? tcp.getHostString() + ":" + tcp.getPort() : "" + file;
            throw new ConfigException("Could not listen on " + shown + ": " + e.getMessage());
        }
    }

    SocketAddress address() {
        return file == null ? channel.localAddress() : UnixDomainSocketAddress.of(file);
    }

    /** Returns once the address is free again, which takes one more round of I/O than the closing itself. */
    void close() {
        channel.close().awaitUninterruptibly();
        channel.eventLoop().schedule(() -> {}, 1, MILLISECONDS).awaitUninterruptibly();
        try {
            if (file != null) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            pool.log(WARNING, "could not remove " + file + ": " + e);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        pool.receive((Channel) message);
    }

    /** Out of file descriptors, most likely. Trying again at once would only spin. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        pool.log(WARNING, "could not accept a connection: " + cause.getMessage());
        channel.config().setAutoRead(false);
        loop.after(ACCEPT_PAUSE_MILLIS, () -> channel.config().setAutoRead(true));
    }

    private void bindTcp(InetSocketAddress address) throws IOException {
        channel.config().setOption(ChannelOption.SO_REUSEADDR, true);
        InetAddress host =
                address.isUnresolved() ? InetAddress.getByName(address.getHostString()) : address.getAddress();
        await(channel.bind(new InetSocketAddress(host, address.getPort())));
    }

    private void bindUnix(Path path, Transport transport, int mode) throws IOException {
        if (Files.isRegularFile(path) || Files.isDirectory(path)) {
            throw new IOException("it exists, and is not a socket");
        }
        Files.deleteIfExists(path);
        await(channel.bind(transport.unixAddress(path)));
        if (mode != 0) {
            Files.setPosixFilePermissions(path, FileModes.permissions(mode));
        }
    }

    private static void await(ChannelFuture step) throws IOException {
        Throwable failure = step.awaitUninterruptibly().cause();
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }
}
