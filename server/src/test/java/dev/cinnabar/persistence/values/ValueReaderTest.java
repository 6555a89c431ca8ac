package dev.cinnabar.persistence.values;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Config;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.persistence.Samples;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ValueReaderTest {
    @TestFactory
    Stream<DynamicTest> aValueThatRunsOutOfMemoryLeavesNothing() {
        try (TestServer server = new TestServer()) {
            RespClient client = server.connect();
            List<String> keys = new ArrayList<>(Samples.fill(client));
            String text = "t".repeat(100);
            client.call("ARMSET", "array-long", 0, text, 1, text, 64, text, 128, text, 9999, text);
            client.call("SADD", "set-changing", 1, 2, "a");
            client.call("SADD", "set-changing", text);
            keys.addAll(List.of("array-long", "set-changing"));
            return keys.stream()
                    .map(key -> {
                        Slice payload = Slice.of(client.call("DUMP", key).bytes());
                        return DynamicTest.dynamicTest(key, () -> readWithEverMoreMemory(key, payload));
                    })
                    .toList()
                    .stream();
        }
    }

    private static void readWithEverMoreMemory(String key, Slice payload) throws IOException {
        try (CheckedHeap heap = new CheckedHeap()) {
            ValueReader reader = new ValueReader(
                    new Tools(heap.newAllocator(), new KeyHasher(1), Config.defaults(), InstantSource.system()));
            boolean whole = false;
            for (int blocks = 0; !whole; blocks += 1 + blocks / 64) {
                heap.refuseOnceAfter(blocks);
                whole = read(reader, Dump.open(payload));
                heap.refuseOnceAfter(Long.MAX_VALUE);
                reader.discard();
                assertThat(heap.usedBytes())
                        .as("%s after %d blocks", key, blocks)
                        .isZero();
            }
        }
    }

    private static boolean read(ValueReader reader, Dump payload) throws IOException {
        try {
            reader.read(Encoding.of(payload.content().readByte(), payload.version()), payload.content());
            return true;
        } catch (OutOfSpaceException _) {
            return false;
        }
    }
}
