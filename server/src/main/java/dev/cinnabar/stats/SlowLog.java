package dev.cinnabar.stats;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.IntFunction;

/** The latest requests that reached {@code slowlog-log-slower-than}, and totals over all that did. Thread-safe. */
public final class SlowLog {
    /** The words hold one character for each byte. */
    public record Request(List<String> words, String address, String clientName) {}

    public record Entry(long id, long unixSeconds, long micros, Request request) {}

    private final Config config;
    private final InstantSource clock;
    private final Deque<Entry> newestFirst = new ArrayDeque<>();
    private final Map<String, LongSummaryStatistics> microsByCommand = new HashMap<>();
    private long nextId;

    public SlowLog(Config config, InstantSource clock) {
        this.config = config;
        this.clock = clock;
        config.onChange(Settings.SLOWLOG_MAX_LEN, _ -> trim());
    }

    public boolean isSlow(long nanos) {
        long threshold = config.get(Settings.SLOWLOG_LOG_SLOWER_THAN);
        return threshold >= 0 && nanos / 1000 >= threshold;
    }

    /** Copies as much of a request's words as an entry may hold. */
    public List<String> abridge(int count, IntFunction<Slice> wordAt) {
        int mostWords = config.get(Settings.SLOWLOG_ENTRY_MAX_ARGC);
        long mostBytes = config.get(Settings.SLOWLOG_ENTRY_MAX_STRING_LEN);
        int kept = count > mostWords ? mostWords - 1 : count;
        List<String> words = new ArrayList<>();
        for (int index = 0; index < kept; index++) {
            Slice word = wordAt.apply(index);
            int length = (int) Math.min(word.length(), mostBytes);
            words.add(new Slice().wrap(word.array(), word.offset(), length)
                    + (length < word.length() ? "... (" + (word.length() - length) + " more bytes)" : ""));
        }
        if (kept < count) {
            words.add("... (" + (count - kept) + " more arguments)");
        }
        return words;
    }

    public synchronized void add(String command, long nanos, Request request) {
        newestFirst.addFirst(new Entry(nextId++, clock.millis() / 1000, nanos / 1000, request));
        microsByCommand
                .computeIfAbsent(command, _ -> new LongSummaryStatistics())
                .accept(nanos / 1000);
        trim();
    }

    public synchronized List<Entry> newest(long count) {
        return newestFirst.stream().limit(count).toList();
    }

    public synchronized int size() {
        return newestFirst.size();
    }

    /** Keeps the totals. */
    public synchronized void clear() {
        newestFirst.clear();
    }

    public synchronized LongSummaryStatistics micros(String command) {
        LongSummaryStatistics copy = new LongSummaryStatistics();
        copy.combine(microsByCommand.getOrDefault(command, new LongSummaryStatistics()));
        return copy;
    }

    public synchronized LongSummaryStatistics micros() {
        LongSummaryStatistics total = new LongSummaryStatistics();
        microsByCommand.values().forEach(total::combine);
        return total;
    }

    public synchronized void resetTotals() {
        microsByCommand.clear();
    }

    private synchronized void trim() {
        while (newestFirst.size() > config.get(Settings.SLOWLOG_MAX_LEN)) {
            newestFirst.removeLast();
        }
    }
}
