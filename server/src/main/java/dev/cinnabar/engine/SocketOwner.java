package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;

/** A thread that sockets can belong to. It takes turns until the server's life is over, and stops the server if it fails. */
abstract sealed class SocketOwner permits EventLoop, SideLoop {
    static final long USUAL_STACK = 0;

    final Server server;
    final ManualIoEventLoop io;
    private final Thread thread;

    SocketOwner(Server server, String name, long stackBytes, IoHandlerFactory handlers) {
        this.server = server;
        thread = new FastThreadLocalThread(null, this::run, name, stackBytes);
        thread.setDaemon(true);
        io = new ManualIoEventLoop(thread, handlers);
        server.lifetime().whenOver(io::wakeup);
    }

    /** Runs on the thread, before its first turn. */
    void begin() {}

    abstract void turn();

    Server server() {
        return server;
    }

    Thread thread() {
        return thread;
    }

    ChannelFuture register(Channel channel) {
        return ((EventLoopGroup) io).register(channel);
    }

    /** Any thread may call it. Once the owner has stopped, it does nothing. */
    public void execute(Runnable task) {
        try {
            io.execute(task);
        } catch (RejectedExecutionException stopped) {
            // Its sockets are gone, and with them the point of any task.
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The end of the shutdown is polled for.
    private void run() {
        try {
            begin();
            while (!server.lifetime().isOver()) {
                turn();
            }
        } catch (CancellationException stopping) {
            // The reason is with the server's lifetime.
        } catch (RuntimeException | Error fault) {
            server.fail("Stopping, because the thread " + thread.getName() + " failed", fault);
        }
        io.shutdownGracefully(0, 0, MILLISECONDS);
        while (!io.isTerminated()) {
            io.runNow();
        }
    }
}
