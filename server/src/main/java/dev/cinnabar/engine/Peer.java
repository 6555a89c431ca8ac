package dev.cinnabar.engine;

import io.netty.channel.Channel;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The two ends of a connection, as Redis prints them. */
record Peer(String remoteAddress, String localAddress, boolean isUnixSocket, boolean isLocal) {
    static Peer of(Channel channel, String unixSocketPath) {
        if (!(channel instanceof SocketChannel tcp)) {
            return new Peer(unixSocketPath + ":0", unixSocketPath + ":0", true, true);
        }
        InetSocketAddress remote = tcp.remoteAddress();
        boolean isLocal = remote != null && remote.getAddress().isLoopbackAddress();
        return new Peer(textOf(remote), textOf(tcp.localAddress()), false, isLocal);
    }

    /** A connection that has been reset may have no address. */
    private static String textOf(@Nullable InetSocketAddress address) {
        return address == null ? "?:0" : NetUtil.toSocketAddressString(address);
    }
}
