package dev.cinnabar.bench;

import dev.cinnabar.app.bench.Pipeline;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A million counters in a cluster of three primaries, and what each must hold. A write that is lost or doubled shows in
 * the next reply about its key. One thread at a time may use it.
 */
final class Counters implements AutoCloseable {
    static final int KEYS = 1_000_000;
    private static final int SLOTS = 16_384;
    private static final int BATCH = 1000;
    private static final Pattern REDIRECTION = Pattern.compile("replied (MOVED|ASK) \\d+ \\S*:(\\d+)");

    private final List<Integer> ports;
    private final List<Pipeline> nodes = new ArrayList<>();
    private final int[] owners = new int[SLOTS];
    private final int[] slots = new int[KEYS];
    private final int[] expected = new int[KEYS];
    private final SplittableRandom random = new SplittableRandom(0);

    /** The ports are in the order of their slots, which are split evenly. */
    Counters(List<Integer> ports) {
        this.ports = ports;
        for (int port : ports) {
            nodes.add(Servers.connect(port));
        }
        Arrays.setAll(owners, slot -> (int) ((slot + 0.5) * ports.size() / SLOTS));
        Arrays.setAll(slots, key -> HashSlots.of(Slice.of(name(key))));
        Arrays.setAll(expected, key -> key);
        for (int first = 0; first < KEYS; first += BATCH) {
            for (int node = 0; node < nodes.size(); node++) {
                nodes.get(node)
                        .askAll(batch(first, node).stream()
                                .map(key -> "SET " + name(key) + " " + key)
                                .toList());
            }
        }
    }

    /** Adds one to a random counter, following redirections as a cluster client does. */
    void increment() {
        int key = random.nextInt(KEYS);
        int node = owners[slots[key]];
        while (true) {
            try {
                String reply = nodes.get(node).ask("INCR " + name(key));
                expected[key]++;
                check(key, reply);
                return;
            } catch (ToolException refusal) {
                Matcher redirection = REDIRECTION.matcher(String.valueOf(refusal.getMessage()));
                if (!redirection.find()) {
                    throw refusal;
                }
                node = ports.indexOf(Integer.parseInt(redirection.group(2)));
                if (redirection.group(1).equals("ASK")) {
                    nodes.get(node).ask("ASKING");
                } else {
                    owners[slots[key]] = node;
                }
            }
        }
    }

    /** Reads every counter, given that the lowest slots have moved to a node, and sees that there are no other keys. */
    void verify(int movedSlots, int target) throws IOException {
        Arrays.fill(owners, 0, movedSlots, target);
        for (int first = 0; first < KEYS; first += BATCH) {
            for (int node = 0; node < nodes.size(); node++) {
                List<Integer> keys = batch(first, node);
                List<String> values = nodes.get(node)
                        .askAll(keys.stream().map(key -> "GET " + name(key)).toList());
                for (int index = 0; index < keys.size(); index++) {
                    check(keys.get(index), values.get(index));
                }
            }
        }
        Servers.await("no key is left twice", () -> countKeys() == KEYS);
    }

    @Override
    public void close() {
        for (Pipeline node : nodes) {
            node.close();
        }
    }

    private long countKeys() {
        long count = 0;
        for (Pipeline node : nodes) {
            count += Long.parseLong(node.ask("DBSIZE"));
        }
        return count;
    }

    private void check(int key, String value) {
        if (!value.equals(Integer.toString(expected[key]))) {
            throw new ToolException(name(key) + " is '" + value + "', and should be " + expected[key]);
        }
    }

    private List<Integer> batch(int first, int node) {
        return IntStream.range(first, first + BATCH)
                .filter(key -> owners[slots[key]] == node)
                .boxed()
                .toList();
    }

    private static String name(int key) {
        return "counter:" + key;
    }
}
