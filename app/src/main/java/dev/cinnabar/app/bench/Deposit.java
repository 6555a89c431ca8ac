package dev.cinnabar.app.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.ToolException;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * The keys of some workloads with the same data, on some servers. They have a random prefix, and closing deletes them by
 * name, so that no other key is touched and nothing is flushed or scanned.
 */
final class Deposit implements AutoCloseable {
    private static final String PREFIX_LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int PREFIX_LENGTH = 5;

    /** Between looks at the stop signal. */
    private static final int ELEMENTS_A_STEP = 1 << 16;

    private final List<Venue> venues;
    private final List<String> keys;
    private final Draw.Stock stock;

    Deposit(List<Venue> venues, List<Workload> workloads, long elements) {
        this.venues = venues;
        keys = workloads.stream().flatMap(Workload::keys).distinct().toList();
        byte[] value = new byte[workloads.getFirst().data().valueBytes()];
        RandomGenerator random = RandomGenerator.getDefault();
        for (int index = 0; index < value.length; index++) {
            value[index] = (byte) random.nextInt('a', 'z' + 1);
        }
        StringBuilder prefix = new StringBuilder();
        random.ints(PREFIX_LENGTH, 0, PREFIX_LETTERS.length()).forEach(at -> prefix.append(PREFIX_LETTERS.charAt(at)));
        stock = new Draw.Stock(prefix + ":", elements, Map.of("&value", value, "&about", "~".getBytes(US_ASCII)));
    }

    Draw.Stock stock() {
        return stock;
    }

    /** Runs the commands for each element of the range. */
    void fill(String commands, long from, long to, StopSignal stop) {
        for (Share share : shares()) {
            try (Pipeline pipeline = new Pipeline(share.target())) {
                Draw draw = new Draw(stock, share, from);
                for (long start = from; start < to; start += ELEMENTS_A_STEP) {
                    stop.check();
                    draw.fill(new Template(commands), pipeline, start, Math.min(start + ELEMENTS_A_STEP, to));
                }
            }
        }
    }

    /** A server that fails does not keep the others from being tidied. */
    @Override
    public void close() {
        ToolException failure = null;
        for (Share share : shares()) {
            try (Pipeline pipeline = new Pipeline(share.target())) {
                for (String key : keys) {
                    long count = key.contains("#") ? stock.size() : Math.min(share.tagCount(), stock.size());
                    new Draw(stock, share, 0).fill(new Template("UNLINK " + key), pipeline, 0, count);
                }
            } catch (ToolException e) {
                failure = new ToolException("keys that start with " + stock.prefix() + " may be left", e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private List<Share> shares() {
        return venues.stream().flatMap(venue -> venue.shares().stream()).toList();
    }
}
