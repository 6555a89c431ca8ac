package dev.cinnabar.app.top;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Walks a database a little at a time, round and round. The largest keys so far are measured again at each step. */
final class BigKeys {
    private static final int KEYS_A_STEP = 1000;
    private static final int MOST_KEYS = 20;

    private record Key(Slice name, long bytes) {}

    private final Connection connection;
    private List<Key> largest = List.of();
    private String cursor = "0";
    private long seen;
    private boolean hasSeenAll;

    BigKeys(Connection connection) {
        this.connection = connection;
    }

    Ranking step(double keysInDatabase) {
        Reply page = connection.attempt("SCAN", cursor, "COUNT", KEYS_A_STEP);
        if (page instanceof Reply.Refusal) {
            return Ranking.empty("Big keys: " + page.text());
        }
        cursor = page.items().getFirst().text();
        List<Reply> found = page.items().getLast().items();
        seen += found.size();
        hasSeenAll |= cursor.equals("0");
        Set<Slice> names = new LinkedHashSet<>();
        largest.forEach(key -> names.add(key.name));
        found.forEach(name -> names.add(name.bytes()));
        List<Slice> candidates = List.copyOf(names);
        List<Reply> sizes = connection.attemptAll(candidates.stream()
                .map(name -> List.of("MEMORY", "USAGE", name))
                .toList());
        if (!sizes.isEmpty() && sizes.stream().allMatch(Reply.Refusal.class::isInstance)) {
            return Ranking.empty("Big keys: " + sizes.getFirst().text());
        }
        keepLargest(candidates, sizes);
        String progress =
                hasSeenAll ? "" : ", of " + Units.percent(Math.min(1, (double) seen / keysInDatabase)) + " so far";
        return new Ranking("Big keys" + progress, rows());
    }

    private void keepLargest(List<Slice> names, List<Reply> sizes) {
        List<Key> keys = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            if (sizes.get(index) instanceof Reply.Count(long bytes)) {
                keys.add(new Key(names.get(index), bytes));
            }
        }
        largest = keys.stream()
                .sorted(Comparator.comparingLong(Key::bytes).reversed())
                .limit(MOST_KEYS)
                .toList();
    }

    private List<Ranking.Row> rows() {
        List<Reply> types = connection.attemptAll(
                largest.stream().map(key -> List.of("TYPE", key.name)).toList());
        List<Ranking.Row> rows = new ArrayList<>();
        for (int index = 0; index < largest.size(); index++) {
            Key key = largest.get(index);
            String type =
                    types.get(index) instanceof Reply.Status ? types.get(index).text() : "";
            rows.add(new Ranking.Row(
                    Words.quoteIfNeeded(key.name), "%s %9s".formatted(type, Units.bytes((double) key.bytes))));
        }
        return rows;
    }
}
