package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.concurrent.Executor;

/**
 * The thread that owns the listening sockets. It runs no commands, so a command on any loop can wait for it to open or
 * close one, and it does the arithmetic of TLS handshakes, which would hold a loop's other clients up.
 */
final class AcceptLoop {
    private final Server server;
    private final Thread thread;
    private final ManualIoEventLoop io;

    AcceptLoop(Server server, Transport transport) {
        this.server = server;
        thread = new FastThreadLocalThread(this::run, "cinnabar-accept");
        thread.setDaemon(true);
        io = new ManualIoEventLoop(thread, transport.newAcceptingHandlerFactory());
        server.lifetime().whenOver(io::wakeup);
    }

    Thread thread() {
        return thread;
    }

    Executor executor() {
        return io;
    }

    ChannelFuture register(Channel channel) {
        return ((EventLoopGroup) io).register(channel);
    }

    /** Returns once the address is free again, which takes one more round of I/O than the closing itself. */
    void close(Channel channel) {
        channel.close().awaitUninterruptibly();
        io.schedule(() -> {}, 1, MILLISECONDS).awaitUninterruptibly();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void run() {
        try {
            while (!server.lifetime().isOver()) {
                io.run(0);
            }
        } catch (RuntimeException | Error fault) {
            server.fail("Stopping, because connections can no longer be accepted", fault);
        }
        io.shutdownGracefully(0, 0, MILLISECONDS);
        while (!io.isTerminated()) {
            io.runNow();
        }
    }
}
