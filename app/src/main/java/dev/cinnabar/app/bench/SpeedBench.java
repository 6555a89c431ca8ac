package dev.cinnabar.app.bench;

import static dev.cinnabar.app.bench.Averages.median;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.stats.Histogram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Throughput, or latency at a fixed rate. The servers take turns, so that a noisy neighbour spoils rounds of them all. */
final class SpeedBench {
    private static final List<Double> PERCENTILES = List.of(50.0, 99.0, 99.9, 100.0);

    /** One server's rounds of one workload. */
    private final class Series {
        final Venue venue;
        final Load load = new Load(stop);
        final Load.Batch batch;
        final List<Double> rates = new ArrayList<>();
        final List<Double> cpuRates = new ArrayList<>();
        final Histogram latencies = new Histogram();

        Series(Venue venue, Load.Batch batch) {
            this.venue = venue;
            this.batch = batch;
        }

        long drive(Duration time, Histogram delays) {
            return plan.rate() > 0
                    ? load.pace(batch, time, plan.rate(), delays)
                    : load.flood(batch, time, plan.threads());
        }

        void addRound() {
            double cpuBefore = venue.total(ServerInfo::cpuSeconds);
            long start = System.nanoTime();
            double requests = (double) drive(plan.timing().round(), latencies);
            rates.add(requests * 1e9 / (double) (System.nanoTime() - start));
            cpuRates.add(requests / (venue.total(ServerInfo::cpuSeconds) - cpuBefore));
        }
    }

    private final List<Venue> venues;
    private final Plan plan;
    private final StopSignal stop;

    SpeedBench(List<Venue> venues, Plan plan, StopSignal stop) {
        this.venues = venues;
        this.plan = plan;
        this.stop = stop;
    }

    void run(List<Workload> workloads, Streams streams) {
        List<String> titles = new ArrayList<>(List.of("A second", "A CPU second"));
        if (plan.rate() > 0) {
            titles.addAll(List.of("p50, µs", "p99, µs", "p99.9, µs", "Most, µs"));
        } else if (venues.size() > 1) {
            titles.add("Ratio");
        }
        Table table = new Table(streams, venues, titles);
        workloads.stream()
                .collect(groupingBy(Workload::data, LinkedHashMap::new, toList()))
                .forEach((data, group) -> {
                    try (Deposit deposit = new Deposit(venues, group, data.elements())) {
                        if (!data.fill().isEmpty()) {
                            deposit.fill(data.fill(), 0, data.elements(), stop);
                        }
                        group.forEach(workload -> measure(workload, deposit, table));
                    }
                });
    }

    private void measure(Workload workload, Deposit deposit, Table table) {
        Template template = new Template(workload.commands());
        Load.Batch batch =
                new Load.Batch(template, Math.max(1, workload.pipeline() / template.commandCount()), deposit.stock());
        List<Series> all =
                venues.stream().map(venue -> new Series(venue, batch)).toList();
        try {
            for (Series series : all) {
                series.load.connect(series.venue.sharesWithAnyOf(deposit.stock().size()), plan.connections());
                series.drive(plan.timing().warmUp(), new Histogram());
            }
            for (int round = 0; round < plan.timing().rounds(); round++) {
                all.forEach(Series::addRound);
            }
        } finally {
            all.forEach(series -> series.load.close());
        }
        for (int server = 0; server < all.size(); server++) {
            table.add(workload, server, figures(all.get(server), all.getFirst()));
        }
    }

    private List<String> figures(Series series, Series first) {
        List<String> figures = new ArrayList<>();
        figures.add(Table.figure("%,.0f", median(series.rates)));
        figures.add(Table.figure("%,.0f", median(series.cpuRates)));
        if (plan.rate() > 0) {
            for (double percent : PERCENTILES) {
                figures.add(Table.figure("%,.0f", (double) series.latencies.percentileNanos(percent) / 1e3));
            }
        } else if (venues.size() > 1) {
            figures.add(Table.figure("%.2f", median(first.cpuRates) / median(series.cpuRates)));
        }
        return figures;
    }
}
