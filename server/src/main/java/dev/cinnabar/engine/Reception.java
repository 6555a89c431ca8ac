package dev.cinnabar.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.acl.Acl;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.tls.Tls;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.concurrent.Executor;

/** Deals new connections out to the loops in turn, and turns away those that may not come in. */
final class Reception {
    private static final String TOO_MANY = "-ERR max number of clients reached\r\n";
    private static final String PROTECTED = "-DENIED Redis is running in protected mode because protected mode is"
            + " enabled and no password is set for the default user. In this mode connections are only accepted from"
            + " the loopback interface. If you want to connect from external computers to Redis you may adopt one of"
            + " the following solutions: 1) Just disable protected mode sending the command 'CONFIG SET protected-mode"
            + " no' from the loopback interface by connecting to Redis from the same host the server is running,"
            + " however MAKE SURE Redis is not publicly accessible from internet if you do so. Use CONFIG REWRITE to"
            + " make this change permanent. 2) Alternatively you can just disable the protected mode by editing the"
            + " Redis configuration file, and setting the protected mode option to 'no', and then restarting the"
            + " server. 3) If you started the server manually just for testing, restart it with the '--protected-mode"
            + " no' option. 4) Set up an authentication password for the default user. NOTE: You only need to do one of"
            + " the above things in order for the server to start accepting connections from the outside.\r\n";

    private final Server server;
    private final Config config;
    private final Acl acl;
    private final Transport transport;
    private final List<EventLoop> loops;
    private final Executor handshakes;
    private int nextLoop;

    Reception(Server server, Transport transport, List<EventLoop> loops, Executor handshakes) {
        this.handshakes = handshakes;
        this.server = server;
        this.config = server.config();
        this.acl = Acl.of(server);
        this.transport = transport;
        this.loops = loops;
    }

    /** Called on the accepting thread. */
    void receiveWithTls(Channel channel) {
        channel.pipeline().addLast(server.tls().acceptingClient(handshakes));
        receive(channel);
    }

    /** Called on the accepting thread. */
    void receive(Channel channel) {
        EventLoop loop = loops.get(nextLoop);
        nextLoop = (nextLoop + 1) % loops.size();
        transport.prepare(channel);
        Arrivals.handOver(channel, loop.io, registered -> {
            if (registered.isSuccess()) {
                admit(loop, channel);
            }
        });
    }

    private void admit(EventLoop loop, Channel channel) {
        Peer peer = Peer.of(channel, config.get(Settings.UNIXSOCKET));
        loop.readClock();
        Connection connection = new Connection(loop, channel, peer);
        connection.client.logOut(server);
        if (!peer.isLocal() && config.get(Settings.PROTECTED_MODE) && !acl.defaultUserHasPassword()) {
            turnAway(loop, channel, PROTECTED);
        } else if (!server.clients().add(connection.client, config.get(Settings.MAXCLIENTS))) {
            turnAway(loop, channel, TOO_MANY);
        } else {
            loop.workspace().counters().increment(Counter.TOTAL_CONNECTIONS_RECEIVED);
            loop.adopt(connection);
            channel.pipeline().addLast(connection);
            configure(channel, peer);
            SslHandler tls = channel.pipeline().get(SslHandler.class);
            if (tls != null) {
                tls.handshakeFuture().addListener(handshake -> {
                    if (handshake.isSuccess()) {
                        logInByCertificate(loop, connection.client, tls);
                    }
                });
            }
        }
    }

    private void logInByCertificate(EventLoop loop, Client client, SslHandler tls) {
        String name = Tls.commonName(tls.engine().getSession());
        if (name != null && config.get(Settings.TLS.authClientsUser).equals("CN")) {
            acl.logInByCertificate(loop.workspace(), client, Slice.of(ByteText.encode(name)));
        }
    }

    private void configure(Channel channel, Peer peer) {
        transport.allowHalfClosure(channel);
        channel.config().setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(512, 4096, 256 * 1024));
        if (!peer.isUnixSocket() && config.get(Settings.TCP_KEEPALIVE) > 0) {
            transport.keepAlive(channel, config.get(Settings.TCP_KEEPALIVE));
        }
        channel.config().setAutoRead(true);
    }

    private static void turnAway(EventLoop loop, Channel channel, String error) {
        loop.workspace().counters().increment(Counter.REJECTED_CONNECTIONS);
        channel.pipeline().addLast(new Unheeding());
        channel.writeAndFlush(Unpooled.copiedBuffer(error, US_ASCII)).addListener(ChannelFutureListener.CLOSE);
    }

    /** Under TLS a refusal has to wait for the handshake, which may fail. The write then fails too, and so closes. */
    private static final class Unheeding extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {}
    }
}
