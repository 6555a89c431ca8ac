package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Streams;
import java.time.Duration;
import java.util.List;

/** The memory that one more item takes, between a number of them and twice as many, so that fixed costs drop out. */
final class FootprintBench {
    private static final int MOST_RESTS = 20;
    private static final double STEADY_BYTES = 1 << 20;

    private record Reading(double used, double resident) {}

    private final List<Venue> venues;
    private final Duration rest;
    private final StopSignal stop;

    FootprintBench(List<Venue> venues, Plan plan, StopSignal stop) {
        this.venues = venues;
        this.rest = plan.timing().round();
        this.stop = stop;
    }

    void run(List<Workload> workloads, Streams streams) {
        Table table = new Table(streams, venues, List.of("Used bytes", "Resident bytes"));
        for (Workload workload : workloads) {
            long half = workload.data().elements();
            for (int server = 0; server < venues.size(); server++) {
                Venue venue = venues.get(server);
                try (Deposit deposit = new Deposit(List.of(venue), List.of(workload), 2 * half)) {
                    deposit.fill(workload.commands(), 0, half, stop);
                    Reading before = readOnceSteady(venue);
                    deposit.fill(workload.commands(), half, 2 * half, stop);
                    Reading after = readOnceSteady(venue);
                    table.add(
                            workload,
                            server,
                            List.of(
                                    Table.figure("%.1f", (after.used - before.used) / (double) half),
                                    Table.figure("%.1f", (after.resident - before.resident) / (double) half)));
                }
            }
        }
    }

    /** Servers sample their resident size now and then, and take their time to give memory back. */
    private Reading readOnceSteady(Venue venue) {
        double resident = residentBytes(venue);
        for (int rests = 0; rests < MOST_RESTS; rests++) {
            double earlier = resident;
            stop.sleep(rest);
            stop.check();
            resident = residentBytes(venue);
            if (!(Math.abs(resident - earlier) > STEADY_BYTES)) {
                break;
            }
        }
        return new Reading(venue.total(info -> info.number("used_memory")), resident);
    }

    private static double residentBytes(Venue venue) {
        return venue.total(info -> info.number("used_memory_rss"));
    }
}
