package dev.cinnabar.app.proxy.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.redis.RedisProtocol;
import dev.cinnabar.engine.ArrayPool;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InputTest {
    private final Protocol protocol = new RedisProtocol();
    private final ArrayPool arrays = new ArrayPool();

    @Test
    void messagesComeOutAsTheyWentInAndLeaveNoMemoryInUse() throws ProtocolException {
        int shared = 0;
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            long bound = seed % 3 == 0 ? 512 * 1024 : Long.MAX_VALUE / 2;
            ReadBuffers source = new ReadBuffers(bound);
            List<String> messages =
                    Stream.generate(() -> message(random)).limit(30).toList();
            List<Buffer> copies = pass(Requests.raw(String.join("", messages)), source, random);
            assertThat(source.sharedBytes()).as("seed " + seed).isLessThanOrEqualTo(2 * bound);
            assertThat(copies).as("seed " + seed).hasSameSizeAs(messages);
            for (int i = 0; i < copies.size(); i++) {
                shared += copies.get(i).hasRope() ? 1 : 0;
                check(copies.get(i), messages.get(i), random, "seed " + seed);
            }
            assertThat(source.sharedBytes()).as("seed " + seed).isZero();
            source.close();
        }
        assertThat(shared).isGreaterThan(100);
    }

    /** Or each turn would make an array for all that waits, and give it up again. */
    @Test
    void aLongBacklogOfShortMessagesNeedsNoLongArray() throws ProtocolException {
        ReadBuffers source = new ReadBuffers(Long.MAX_VALUE);
        Input input = new Input(arrays, source);
        byte[] piece = Requests.raw("+short\r\n".repeat(4000).concat("+odd\r\n"));
        while (input.size() < 20 << 20) {
            ByteBuf read = source.take().writeBytes(piece);
            input.append(read);
            read.release();
        }
        Protocol.Framer framer = protocol.newFramer();
        while (input.reveal(framer.neededBytes())) {
            assertThat(input.array().length).isLessThanOrEqualTo(4 << 20);
            for (int end; (end = framer.frame(input.array(), input.start(), input.end())) >= 0; ) {
                input.consumeUpTo(end);
            }
            input.trim();
        }
        assertThat(input.size()).isZero();
        source.close();
    }

    private List<Buffer> pass(byte[] all, ReadBuffers source, Random random) throws ProtocolException {
        Input input = new Input(arrays, source);
        Protocol.Framer framer = protocol.newFramer();
        List<Buffer> copies = new ArrayList<>();
        for (int at = 0, length; at < all.length; at += length) {
            length = Math.min(all.length - at, 1 + random.nextInt(1 << random.nextInt(18)));
            ByteBuf read = source.take().writeBytes(all, at, length);
            input.append(read);
            read.release();
            do {
                for (int end; (end = framer.frame(input.array(), input.start(), input.end())) >= 0; ) {
                    copies.add(copyOut(input, end, random.nextInt(4) == 0));
                    input.consumeUpTo(end);
                }
            } while (input.reveal(framer.neededBytes()));
            input.trim();
        }
        assertThat(input.size()).isZero();
        return copies;
    }

    private Buffer copyOut(Input input, int end, boolean fromArray) {
        Buffer copy = new Buffer(arrays);
        if (!fromArray) {
            input.copy(input.start(), end - input.start(), copy);
            return copy;
        }
        if (input.hasGaps(input.start())) {
            input.fillGaps();
        }
        return copy.add(input.array(), input.start(), end - input.start());
    }

    private void check(Buffer copy, String message, Random random, String seed) {
        int from = random.nextInt(message.length());
        int to = random.nextInt(from, message.length() + 1);
        Buffer range = new Buffer(arrays).add('<').add(copy, from, to - from).add('>');
        assertThat(copy.byteAt(from)).as(seed).isEqualTo((byte) message.charAt(from));
        assertThat(copy.toString().equals(message)).as(seed).isTrue();
        assertThat(range.toString().equals("<" + message.substring(from, to) + ">"))
                .as(seed)
                .isTrue();
    }

    private static String message(Random random) {
        String[] words =
                Stream.generate(() -> word(random)).limit(random.nextInt(6)).toArray(String[]::new);
        return new String(Requests.of(words), ISO_8859_1);
    }

    private static String word(Random random) {
        byte[] bytes = new byte[random.nextInt(1 << random.nextInt(19))];
        random.nextBytes(bytes);
        return new String(bytes, ISO_8859_1);
    }
}
