package dev.cinnabar.bench;

import static dev.cinnabar.app.bench.Averages.geometricMean;
import static dev.cinnabar.app.bench.Averages.median;
import static java.lang.String.format;
import static java.util.Locale.ROOT;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The samples of some trials under one setting of the log, and their tables in Markdown. */
final class WideTable {
    private static final int WORST_SHOWN = 10;

    /** A trial that the peer cannot run has no samples of it. */
    record Cell(Trial trial, List<Double> ours, List<Double> theirs) {
        Cell(Trial trial) {
            this(trial, new ArrayList<>(), new ArrayList<>());
        }

        boolean hasPeer() {
            return !theirs.isEmpty();
        }

        double ratio() {
            return median(ours) / median(theirs);
        }
    }

    private final List<Cell> grid;
    private final List<Cell> edges;

    WideTable(List<Trial> grid, List<Trial> edges) {
        this.grid = grid.stream().map(Cell::new).toList();
        this.edges = edges.stream().map(Cell::new).toList();
    }

    List<Cell> cells() {
        List<Cell> all = new ArrayList<>(grid);
        all.addAll(edges);
        return all;
    }

    @Override
    public String toString() {
        return gridTable() + "\n" + edgeTable() + "\n" + summary();
    }

    private String gridTable() {
        List<String> titles =
                grid.stream().map(cell -> cell.trial.route().title).distinct().toList();
        StringBuilder table = new StringBuilder("| Family | Size | " + String.join(" | ", titles) + " |\n");
        table.append("|---|---|").append("--:|".repeat(titles.size())).append("\n");
        Map<Mix, List<Cell>> rows =
                grid.stream().collect(groupingBy(cell -> cell.trial.mix(), LinkedHashMap::new, toList()));
        rows.forEach((mix, cells) -> table.append(format(
                ROOT,
                "| %s | %s | %s |\n",
                mix.family(),
                mix.size(),
                cells.stream()
                        .map(cell -> ratio(cell) + format(ROOT, " (%,.0f)", median(cell.ours) / 1e3))
                        .collect(joining(" | ")))));
        return table.toString();
    }

    private String edgeTable() {
        StringBuilder table = new StringBuilder(
                "| Command | Data | Route | Connections | Pipeline | Cinnabar | Redis | Ratio |\n|---|---|---|--:|--:|--:|--:|--:|\n");
        for (Cell cell : edges) {
            Trial trial = cell.trial;
            table.append(format(
                    ROOT,
                    "| %s | %s | %s | %,d | %d | %s | %s | %s |\n",
                    trial.mix().family()
                            + (trial.rate() > 0 ? format(ROOT, ", p99.9 at %,d a second", trial.rate()) : ""),
                    trial.mix().size(),
                    trial.route().title,
                    trial.connections(),
                    trial.depth(),
                    figure(trial, cell.ours),
                    figure(trial, cell.theirs),
                    ratio(cell)));
        }
        return table.toString();
    }

    private String summary() {
        List<Cell> ranked = cells().stream()
                .filter(Cell::hasPeer)
                .sorted(Comparator.comparingDouble(Cell::ratio))
                .toList();
        List<Double> pipelined = ranked.stream()
                .filter(cell -> cell.trial.isPipelined())
                .map(Cell::ratio)
                .toList();
        return format(
                ROOT,
                "Under 1.0: %d of %d. Geometric mean of the %d with a pipeline: %.2f. The worst: %s.\n",
                ranked.stream().filter(cell -> cell.ratio() < 1).count(),
                ranked.size(),
                pipelined.size(),
                pipelined.isEmpty() ? Double.NaN : geometricMean(pipelined),
                ranked.stream().limit(WORST_SHOWN).map(WideTable::describe).collect(joining("; ")));
    }

    private static String describe(Cell cell) {
        Mix mix = cell.trial.mix();
        return format(ROOT, "%s, %s, %s %s", mix.family(), mix.size(), cell.trial.route().title, ratio(cell));
    }

    private static String ratio(Cell cell) {
        return cell.hasPeer() ? format(ROOT, "%.2f", cell.ratio()) : "-";
    }

    private static String figure(Trial trial, List<Double> samples) {
        return trial.rate() > 0
                ? format(ROOT, "%,.0f µs", 1e6 / median(samples))
                : format(ROOT, "%,.1f", median(samples) / 1e3);
    }
}
