package dev.cinnabar.app.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.bytes.Integers;
import java.util.Map;
import java.util.SplittableRandom;

/** What a {@link Template}'s placeholders stand for on one connection. The same seed gives any server the same load. */
public final class Draw {
    /** What is common to all connections: the start of every key, the number of elements, and the words with "&amp;". */
    public record Stock(String prefix, long size, Map<String, byte[]> kept) {}

    private static final int FILL_BATCH = 256;

    private final Stock stock;
    private final Share share;
    private final byte[] prefix;
    private final SplittableRandom random;
    private final byte[] scratch = new byte[Template.LONGEST_WORD_BYTES];
    private long element;
    private long serial = -1;

    public Draw(Stock stock, Share share, long seed) {
        this.stock = stock;
        this.share = share;
        prefix = stock.prefix.getBytes(US_ASCII);
        random = new SplittableRandom(seed);
    }

    /** Runs the template for each element of the share in the range. Its serial number is the element's. */
    public void fill(Template template, Pipeline pipeline, long from, long to) {
        long count = 0;
        for (element = from; element < to; element++) {
            serial = element;
            if (share.holds(element)) {
                template.put(pipeline, this);
                if (++count % FILL_BATCH == 0) {
                    pipeline.exchange(FILL_BATCH);
                }
            }
        }
        pipeline.exchange(0);
    }

    /** Puts the template so many times, for random elements. Serial numbers go on from the size. */
    public void put(Template template, Requests requests, int repeats) {
        for (int left = repeats; left > 0; left--) {
            do {
                element = random.nextLong(stock.size);
            } while (!share.holds(element));
            serial = Math.max(serial + 1, stock.size);
            template.put(requests, this);
        }
    }

    long element() {
        return element;
    }

    long companion() {
        int tag = share.tagOf(element);
        return tag + share.tagCount() * random.nextLong(Math.ceilDiv(stock.size - tag, share.tagCount()));
    }

    long serial() {
        return serial;
    }

    long size() {
        return stock.size;
    }

    byte digit() {
        return (byte) ('0' + random.nextInt(10));
    }

    byte[] kept(String name) {
        byte[] bytes = stock.kept.get(name);
        if (bytes == null) {
            throw new ToolException("nothing is kept as " + name);
        }
        return bytes;
    }

    /** Room for one word. */
    byte[] scratch() {
        return scratch;
    }

    /** Returns the position after it. */
    int writePrefix(byte[] word, int start) {
        System.arraycopy(prefix, 0, word, start, prefix.length);
        int end = start + prefix.length;
        if (share.tagCount() > 1) {
            word[end] = '{';
            end = Integers.write(share.tagOf(element), word, end + 1);
            word[end++] = '}';
        }
        return end;
    }
}
