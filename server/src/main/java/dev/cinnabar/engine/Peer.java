package dev.cinnabar.engine;

import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;

/** The two ends of a connection, as Redis prints them. */
record Peer(String remoteAddress, String localAddress, boolean isUnixSocket, boolean isLocal) {
    static Peer of(Channel channel, String unixSocketPath) {
        if (channel.remoteAddress() instanceof InetSocketAddress remote
                && channel.localAddress() instanceof InetSocketAddress local) {
            return new Peer(
                    NetUtil.toSocketAddressString(remote),
                    NetUtil.toSocketAddressString(local),
                    false,
                    remote.getAddress().isLoopbackAddress());
        }
        return new Peer(unixSocketPath + ":0", unixSocketPath + ":0", true, true);
    }
}
