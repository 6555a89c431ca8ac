package dev.cinnabar.engine;

import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueDomainSocketChannel;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerDomainSocketChannel;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.UnixChannelOption;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringBufferRingConfig;
import io.netty.channel.uring.IoUringChannelOption;
import io.netty.channel.uring.IoUringDomainSocketChannel;
import io.netty.channel.uring.IoUringFixedBufferRingAllocator;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringIoHandlerConfig;
import io.netty.channel.uring.IoUringServerDomainSocketChannel;
import io.netty.channel.uring.IoUringServerSocketChannel;
import io.netty.channel.uring.IoUringSocketChannel;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import jdk.net.ExtendedSocketOptions;

/** The ways to reach the network, fastest first. All but NIO load a native library of Netty's. */
public enum Transport {
    IO_URING,
    EPOLL,
    KQUEUE,
    NIO;

    private static final short BUFFER_GROUP = 1;
    private static final short RING_BUFFERS = 64;

    /** The ring grows by this many when it runs out. A larger one than needed only churns the cache. */
    private static final int RING_BUFFERS_PER_STEP = 4;

    /** From Linux 6.12 on, small reads share a buffer. */
    private static final int RING_BUFFER_BYTES = 64 * 1024;

    private static final int SUBMISSION_ENTRIES = 1024;
    private static final int COMPLETION_ENTRIES = 16 * 1024;
    private static final int ACCEPTING_ENTRIES = 64;
    private static final int KEEPALIVE_PROBES = 3;

    private static final String MACHINE_ID = "io.netty.machineId";

    /*
     * Netty makes channel ids from a hardware address, and warns on a host that has none before it takes a random one.
     * This gives it the random one at once, and leaves the host program's properties as they were.
     */
    static {
        byte[] id = new byte[Long.BYTES];
        ThreadLocalRandom.current().nextBytes(id);
        if (System.getProperties()
                        .putIfAbsent(MACHINE_ID, HexFormat.ofDelimiter(":").formatHex(id))
                == null) {
            var _ = DefaultChannelId.newInstance();
            System.clearProperty(MACHINE_ID);
        }
    }

    public static Transport fastest() {
        if (IoUring.isAvailable() && IoUring.isRegisterBufferRingSupported()) {
            return IO_URING;
        }
        return fastestThatPolls();
    }

    /** Such a one reads only once a socket is ready, and into any buffer. */
    public static Transport fastestThatPolls() {
        return Epoll.isAvailable() ? EPOLL : KQueue.isAvailable() ? KQUEUE : NIO;
    }

    public IoHandlerFactory newHandlerFactory() {
        return switch (this) {
            case IO_URING -> IoUringIoHandler.newFactory(ringConfig());
            case EPOLL -> EpollIoHandler.newFactory();
            case KQUEUE -> KQueueIoHandler.newFactory();
            case NIO -> NioIoHandler.newFactory();
        };
    }

    /** For a thread that only accepts, and so needs no buffers. */
    IoHandlerFactory newAcceptingHandlerFactory() {
        return this == IO_URING ? IoUringIoHandler.newFactory(ACCEPTING_ENTRIES) : newHandlerFactory();
    }

    public ServerChannel newTcpListener() {
        return switch (this) {
            case IO_URING -> new IoUringServerSocketChannel();
            case EPOLL -> new EpollServerSocketChannel();
            case KQUEUE -> new KQueueServerSocketChannel();
            case NIO -> new NioServerSocketChannel();
        };
    }

    public Channel newTcpConnection() {
        return switch (this) {
            case IO_URING -> new IoUringSocketChannel();
            case EPOLL -> new EpollSocketChannel();
            case KQUEUE -> new KQueueSocketChannel();
            case NIO -> new NioSocketChannel();
        };
    }

    public ServerChannel newUnixListener() {
        return switch (this) {
            case IO_URING -> new IoUringServerDomainSocketChannel();
            case EPOLL -> new EpollServerDomainSocketChannel();
            case KQUEUE -> new KQueueServerDomainSocketChannel();
            case NIO -> new NioServerDomainSocketChannel();
        };
    }

    public Channel newUnixConnection() {
        return switch (this) {
            case IO_URING -> new IoUringDomainSocketChannel();
            case EPOLL -> new EpollDomainSocketChannel();
            case KQUEUE -> new KQueueDomainSocketChannel();
            case NIO -> new NioDomainSocketChannel();
        };
    }

    public SocketAddress unixAddress(Path path) {
        return this == NIO ? UnixDomainSocketAddress.of(path) : new DomainSocketAddress(path.toString());
    }

    /** Lets other processes listen on the same port. */
    public void sharePort(ServerChannel listener) {
        listener.config()
                .setOption(
                        this == NIO
                                ? NioChannelOption.of(StandardSocketOptions.SO_REUSEPORT)
                                : UnixChannelOption.SO_REUSEPORT,
                        true);
    }

    public void prepare(Channel connection) {
        if (this == IO_URING) {
            connection.config().setOption(IoUringChannelOption.IO_URING_BUFFER_GROUP_ID, BUFFER_GROUP);
        }
    }

    /** Lets replies go out after the peer has stopped sending. */
    public void allowHalfClosure(Channel connection) {
        connection.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        if (this == EPOLL) {
            EpollHalfClosure.guard(connection);
        }
    }

    /** A silent peer is probed after this long, and given up after twice as long. Kqueue keeps the system's times. */
    public void keepAlive(Channel connection, int seconds) {
        connection.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        switch (this) {
            case IO_URING ->
                setProbes(
                        connection,
                        seconds,
                        IoUringChannelOption.TCP_KEEPIDLE,
                        IoUringChannelOption.TCP_KEEPINTVL,
                        IoUringChannelOption.TCP_KEEPCNT);
            case EPOLL ->
                setProbes(
                        connection,
                        seconds,
                        EpollChannelOption.TCP_KEEPIDLE,
                        EpollChannelOption.TCP_KEEPINTVL,
                        EpollChannelOption.TCP_KEEPCNT);
            case NIO ->
                setProbes(
                        connection,
                        seconds,
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
                        NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT));
            case KQUEUE -> {}
        }
    }

    private static void setProbes(
            Channel connection,
            int seconds,
            ChannelOption<Integer> idle,
            ChannelOption<Integer> interval,
            ChannelOption<Integer> count) {
        int acceptedSeconds = Math.min(seconds, Short.MAX_VALUE); // Linux refuses more.
        connection.config().setOption(idle, acceptedSeconds);
        connection.config().setOption(interval, Math.max(1, acceptedSeconds / KEEPALIVE_PROBES));
        connection.config().setOption(count, KEEPALIVE_PROBES);
    }

    /** The kernel picks a buffer from the ring when data arrives, so an idle connection holds none. */
    private static IoUringIoHandlerConfig ringConfig() {
        return new IoUringIoHandlerConfig()
                .setRingSize(SUBMISSION_ENTRIES)
                .setCqSize(COMPLETION_ENTRIES)
                .setBufferRingConfig(IoUringBufferRingConfig.builder()
                        .bufferGroupId(BUFFER_GROUP)
                        .bufferRingSize(RING_BUFFERS)
                        .batchSize(RING_BUFFERS_PER_STEP)
                        .allocator(new IoUringFixedBufferRingAllocator(RING_BUFFER_BYTES))
                        .build());
    }
}
