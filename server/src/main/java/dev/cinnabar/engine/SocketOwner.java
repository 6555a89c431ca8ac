package dev.cinnabar.engine;

import dev.cinnabar.commands.Server;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;

/** A thread that sockets can belong to. */
interface SocketOwner {
    Server server();

    ChannelFuture register(Channel channel);

    /** Any thread may call it. Once the owner has stopped, it does nothing. */
    void execute(Runnable task);
}
