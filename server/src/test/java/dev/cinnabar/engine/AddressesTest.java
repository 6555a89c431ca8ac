package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void aTcpConnectionWithoutAnAddressIsNotLocal() {
        Channel channel = Transport.NIO.newTcpConnection();
        try {
            assertThat(Peer.of(channel, "redis.sock")).isEqualTo(new Peer("?:0", "?:0", false, false));
        } finally {
            channel.unsafe().closeForcibly();
        }
    }
}
