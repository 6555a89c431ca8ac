package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.commands.Server;
import io.netty.channel.Channel;
import io.netty.channel.IoHandlerFactory;
import java.util.concurrent.Executor;

/**
 * A thread with sockets that runs no commands. One has the listening sockets, so that a command on any loop can wait for it to
 * open or close one, and does the arithmetic of TLS handshakes, which would hold a loop's other clients up. Another carries
 * the cluster's bus.
 */
final class SideLoop extends SocketOwner {
    SideLoop(Server server, String name, IoHandlerFactory handlers) {
        super(server, name, USUAL_STACK, handlers);
    }

    @Override
    void turn() {
        io.run(0);
    }

    Executor executor() {
        return io;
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
}
