package dev.cinnabar.engine;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.EventLoopGroup;

/** Hands connections that have just been accepted over to their loops. */
public final class Arrivals {
    private Arrivals() {}

    /**
     * Runs the greeter on the loop before any event of the socket. It must add the handlers and turn reading on.
     *
     * <p>A listener added after the call to register may come too late: once the peer hangs up, a native transport reads all
     * that it sent and closes the channel, even while reading is off.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The greeter has the outcome.
    public static void handOver(Channel accepted, EventLoopGroup loop, ChannelFutureListener greeter) {
        accepted.config().setAutoRead(false);
        loop.register(accepted.newPromise().addListener(greeter));
    }
}
