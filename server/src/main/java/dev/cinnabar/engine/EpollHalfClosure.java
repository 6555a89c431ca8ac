package dev.cinnabar.engine;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.epoll.AbstractEpollStreamChannel;
import io.netty.channel.epoll.Native;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.lang.reflect.Method;

/**
 * Keeps an epoll channel writable after its peer has stopped sending. Netty 4.2.21 takes a socket out of the epoll set when it
 * awaits no event, and never puts it back, so a write that has to wait fails. A flag that is no event keeps it there.
 */
final class EpollHalfClosure extends ChannelInboundHandlerAdapter {
    static void guard(Channel channel) {
        channel.pipeline().addFirst(new EpollHalfClosure());
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) throws ReflectiveOperationException {
        if (event instanceof ChannelInputShutdownEvent && context.channel().isOpen()) {
            Method setFlag = AbstractEpollStreamChannel.class.getSuperclass().getDeclaredMethod("setFlag", int.class);
            setFlag.setAccessible(true);
            setFlag.invoke(
                    context.channel(), Native.EPOLLET); // It also keeps a later hang-up from waking the loop for ever.
        }
        context.fireUserEventTriggered(event);
    }
}
