package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * A thread with sockets that runs no commands. One has the listening sockets, so that a command on any loop can wait for it to
 * open or close one, and does the arithmetic of TLS handshakes, which would hold a loop's other clients up. Another carries
 * the cluster's bus.
 */
final class SideLoop implements SocketOwner {
    private final Server server;
    private final Thread thread;
    private final ManualIoEventLoop io;

    SideLoop(Server server, String name, IoHandlerFactory handlers) {
        this.server = server;
        thread = new FastThreadLocalThread(this::run, name);
        thread.setDaemon(true);
        io = new ManualIoEventLoop(thread, handlers);
        server.lifetime().whenOver(io::wakeup);
    }

    Thread thread() {
        return thread;
    }

    Executor executor() {
        return io;
    }

    @Override
    public Server server() {
        return server;
    }

    @Override
    public ChannelFuture register(Channel channel) {
        return ((EventLoopGroup) io).register(channel);
    }

    @Override
    public void execute(Runnable task) {
        try {
            io.execute(task);
        } catch (RejectedExecutionException stopped) {
            // Its sockets are gone, and with them the point of any task.
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The timer only hands the task on.
    void executeAfter(long millis, Runnable task) {
        execute(() -> io.schedule(() -> execute(task), millis, MILLISECONDS));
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
            server.fail("Stopping, because the thread " + thread.getName() + " failed", fault);
        }
        io.shutdownGracefully(0, 0, MILLISECONDS);
        while (!io.isTerminated()) {
            io.runNow();
        }
    }
}
