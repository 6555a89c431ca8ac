package dev.cinnabar.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summarizingDouble;

import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The pauses in a JVM's log of {@code -Xlog:gc}, in their order. */
record GcLog(List<Pause> pauses) {
    private static final Pattern PAUSE =
            Pattern.compile("\\[(\\d+)[.,]\\d+s].*Pause (.+?)(?: \\d+M->(\\d+)M\\(\\d+M\\))? (\\d+[.,]\\d+)ms");

    /** @param heapMegabytes in use after it, or 0 if the collector does not tell */
    record Pause(int second, String kind, int heapMegabytes, double millis) {}

    static GcLog parse(String text) {
        return new GcLog(PAUSE.matcher(text)
                .results()
                .map(found -> new Pause(
                        Integer.parseInt(found.group(1)),
                        found.group(2),
                        found.group(3) == null ? 0 : Integer.parseInt(found.group(3)),
                        Double.parseDouble(found.group(4).replace(',', '.'))))
                .toList());
    }

    double longestMillis() {
        return pauses.stream().mapToDouble(Pause::millis).max().orElse(0);
    }

    int heapMegabytes() {
        return pauses.isEmpty() ? 0 : pauses.getLast().heapMegabytes();
    }

    List<Pause> over(double millis) {
        return pauses.stream().filter(pause -> pause.millis() > millis).toList();
    }

    String summary() {
        return pauses.stream()
                .collect(groupingBy(Pause::kind, TreeMap::new, summarizingDouble(Pause::millis)))
                .entrySet()
                .stream()
                .map(kind -> "%s: %,d, mean %.1f ms, longest %.1f ms"
                        .formatted(
                                kind.getKey(),
                                kind.getValue().getCount(),
                                kind.getValue().getAverage(),
                                kind.getValue().getMax()))
                .collect(joining("; "));
    }
}
