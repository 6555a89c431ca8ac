package dev.cinnabar.tls;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Reports the end of the input only after all that came before it. Netty's handler decodes nothing while the handshake's
 * arithmetic runs on another thread, and throws away what is waiting if the input ends meanwhile. In TLS 1.3 that may be a
 * client's requests, as it need not wait for its certificate to be checked.
 */
final class OrderlySslHandler extends SslHandler {
    private final Chores chores;

    OrderlySslHandler(SSLEngine engine, Executor handshakes) {
        Chores counted = new Chores(handshakes);
        super(engine, counted);
        chores = counted;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) throws Exception {
        chores.context = context;
        super.handlerAdded(context);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) throws Exception {
        if (event instanceof ChannelInputShutdownEvent && chores.running > 0) {
            chores.heldEvent = event;
        } else {
            super.userEventTriggered(context, event);
        }
    }

    /** The work that is out on other threads. Its fields belong to the channel's loop. */
    private static final class Chores implements Executor {
        private final Executor threads;
        private @Nullable ChannelHandlerContext context;
        private @Nullable Object heldEvent;
        private int running;

        Chores(Executor threads) {
            this.threads = threads;
        }

        /** A chore ends by asking the loop to decode on, so that comes before {@link #ended}. */
        @Override
        public void execute(Runnable chore) {
            Executor loop = requireNonNull(context).executor();
            threads.execute(() -> {
                chore.run();
                try {
                    loop.execute(this::ended);
                } catch (RejectedExecutionException stopped) {
                    // The loop has closed its sockets.
                }
            });
            running++;
        }

        private void ended() {
            Object event = heldEvent;
            if (--running == 0 && event != null) {
                heldEvent = null;
                requireNonNull(context).pipeline().fireUserEventTriggered(event);
            }
        }
    }
}
