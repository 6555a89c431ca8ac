import dev.cinnabar.Cinnabar;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.Version;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A program that talks to an embedded server through a Netty of its own. */
@SuppressWarnings("deprecation")
class NettyHost {
    void main() throws Exception {
        var properties = Map.copyOf(System.getProperties());
        try (var redis = Cinnabar.embedded().start()) {
            IO.println("properties kept: " + properties.equals(System.getProperties()));
            var group = new NioEventLoopGroup(1);
            var reply = new CompletableFuture<String>();
            new Bootstrap()
                    .group(group)
                    .channel(NioSocketChannel.class)
                    .handler(new SimpleChannelInboundHandler<ByteBuf>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                            reply.complete(
                                    bytes.toString(StandardCharsets.US_ASCII).strip());
                        }
                    })
                    .connect(redis.host(), redis.port())
                    .sync()
                    .channel()
                    .writeAndFlush(Unpooled.copiedBuffer("PING\r\n", StandardCharsets.US_ASCII));
            IO.println(reply.get() + " through Netty "
                    + Version.identify().get("netty-transport").artifactVersion());
            group.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
        }
    }
}
