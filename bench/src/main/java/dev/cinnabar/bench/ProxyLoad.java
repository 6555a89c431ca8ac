package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Connections that each send a batch, await its replies, check every byte of them, and send the next. */
final class ProxyLoad {
    static final int KEYS = 16_384;

    private static final long SILENCE_MILLIS = 10_000;

    /** A request and its one right reply. */
    record Exchange(String request, String reply) {}

    private record Batch(ByteBuffer requests, ByteBuffer replies) {}

    private final List<Batch> batches;
    private final int pipeline;
    private final ByteBuffer received = ByteBuffer.allocateDirect(64 * 1024);
    private int nextBatch;

    ProxyLoad(IntFunction<Exchange> forKey, int pipeline) {
        this.pipeline = pipeline;
        batches = IntStream.range(0, KEYS / pipeline)
                .mapToObj(batch -> IntStream.range(batch * pipeline, (batch + 1) * pipeline)
                        .mapToObj(forKey)
                        .toList())
                .map(exchanges -> new Batch(
                        join(exchanges.stream().map(Exchange::request).toList()),
                        join(exchanges.stream().map(Exchange::reply).toList())))
                .toList();
    }

    /** Goes through all keys at least once, and returns the number of requests that were answered. */
    long run(int port, int connections, Duration duration) throws IOException {
        long deadline = System.nanoTime() + duration.toNanos();
        long requests = 0;
        try (Selector selector = Selector.open()) {
            for (int i = 0; i < connections; i++) {
                SocketChannel channel =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
                send(channel.register(selector, SelectionKey.OP_READ));
            }
            for (int open = connections; open > 0; selector.selectedKeys().clear()) {
                if (selector.select(SILENCE_MILLIS) == 0) {
                    throw new ToolException("the proxy on port " + port + " has fallen silent");
                }
                for (SelectionKey key : selector.selectedKeys()) {
                    if (!receive(key)) {
                        continue;
                    }
                    requests += pipeline;
                    if (requests < KEYS || System.nanoTime() < deadline) {
                        send(key);
                    } else {
                        key.channel().close();
                        open--;
                    }
                }
            }
        }
        return requests;
    }

    private void send(SelectionKey key) throws IOException {
        Batch batch = batches.get(nextBatch);
        nextBatch = (nextBatch + 1) % batches.size();
        for (ByteBuffer unsent = batch.requests.rewind(); unsent.hasRemaining(); ) {
            ((SocketChannel) key.channel()).write(unsent);
        }
        key.attach(batch.replies.duplicate());
    }

    /** Tells whether the batch is complete. */
    private boolean receive(SelectionKey key) throws IOException {
        ByteBuffer expected = (ByteBuffer) key.attachment();
        int length = ((SocketChannel) key.channel()).read(received.clear());
        received.flip();
        if (length < 0
                || length > expected.remaining()
                || !received.equals(expected.slice(expected.position(), length))) {
            throw new ToolException("a wrong reply: " + US_ASCII.decode(received));
        }
        return !expected.position(expected.position() + length).hasRemaining();
    }

    private static ByteBuffer join(List<String> texts) {
        byte[] bytes = String.join("", texts).getBytes(US_ASCII);
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }
}
