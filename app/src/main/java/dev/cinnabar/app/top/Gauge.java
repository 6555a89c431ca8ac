package dev.cinnabar.app.top;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** A figure, and a chart of its latest values from zero to the highest of them. */
final class Gauge {
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int MOST_VALUES = 500;
    private static final int TEXT_COLUMNS = 43;

    private final String label;
    private final ToDoubleFunction<Window> source;
    private final DoubleFunction<String> unit;
    private final List<Double> values = new ArrayList<>();

    Gauge(String label, ToDoubleFunction<Window> source, DoubleFunction<String> unit) {
        this.label = label;
        this.source = source;
        this.unit = unit;
    }

    void add(Window window) {
        values.add(source.applyAsDouble(window));
        if (values.size() > MOST_VALUES) {
            values.removeFirst();
        }
    }

    String draw(int columns) {
        int room = Math.max(1, columns - TEXT_COLUMNS);
        List<Double> shown = values.subList(Math.max(0, values.size() - room), values.size());
        double peak = shown.stream()
                .filter(Double::isFinite)
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(Double.NaN);
        StringBuilder chart = new StringBuilder();
        for (double value : shown) {
            long height = peak > 0 ? Math.round(value / peak * (BARS.length() - 1)) : 0;
            chart.append(Double.isFinite(value) ? BARS.charAt((int) height) : ' ');
        }
        return "%-16s%9s  peak %9s  %s".formatted(label, unit.apply(values.getLast()), unit.apply(peak), chart);
    }
}
