package dev.cinnabar.simulation;

import dev.cinnabar.net.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * A virtual clock and a {@link Network}, on one thread. All chance comes from one seed, so a run repeats exactly, provided
 * that the programs use no other clock or randomness, and iterate over nothing that is ordered by identity hash.
 */
public final class Simulation {
    private static final long START_MILLIS = 1_700_000_000_000L;
    private static final int TRACED_LINES = Integer.getInteger("simulation.trace", 80);

    private record Event(long dueMillis, long order, Runnable action) {}

    private final RandomGenerator random;
    private final Network network = new Network(this);
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::dueMillis).thenComparingLong(Event::order));
    private final Deque<String> trace = new ArrayDeque<>();
    private long nowMillis = START_MILLIS;
    private long scheduled;

    public Simulation(long seed) {
        random = new SplittableRandom(seed);
    }

    public static byte[] join(List<byte[]> pieces) {
        ByteBuffer joined = ByteBuffer.allocate((int) Wire.bytesOf(pieces));
        pieces.forEach(joined::put);
        return joined.array();
    }

    /**
     * Runs the scenario once for each seed. {@code -Dsimulation.runs=N} changes their number, and {@code
     * -Dsimulation.seed=S} runs just one. A failure gives its seed and the end of its trace.
     */
    public static void forSeeds(int runs, Consumer<Simulation> scenario) {
        Long only = Long.getLong("simulation.seed");
        long first = only == null ? 0 : only;
        long end = first + (only == null ? Integer.getInteger("simulation.runs", runs) : 1);
        for (long seed = first; seed < end; seed++) {
            Simulation simulation = new Simulation(seed);
            try {
                scenario.accept(simulation);
            } catch (RuntimeException | AssertionError failure) {
                throw new AssertionError(
                        "Failed with -Dsimulation.seed=%d: %s%n%s"
                                .formatted(seed, failure, String.join("\n", simulation.trace)),
                        failure);
            }
        }
    }

    public Network network() {
        return network;
    }

    /** Unix time in milliseconds. */
    public long now() {
        return nowMillis;
    }

    public RandomGenerator random() {
        return random;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Adds a line to what a failure prints. */
    public void trace(String line) {
        if (trace.size() == TRACED_LINES) {
            trace.removeFirst();
        }
        trace.addLast((nowMillis - START_MILLIS) + " " + line);
    }

    /** For the scenario's own events. A program uses {@link Node#after}, which its crash cancels. */
    public void after(long millis, Runnable action) {
        events.add(new Event(nowMillis + millis, scheduled++, action));
    }

    public void runFor(long millis) {
        runWhile(() -> true, nowMillis + millis);
    }

    /** Fails if the condition, which is asked after every event, does not come true in time. */
    public void runUntil(String what, long limitMillis, BooleanSupplier condition) {
        runWhile(() -> !condition.getAsBoolean(), nowMillis + limitMillis);
        if (!condition.getAsBoolean()) {
            throw new AssertionError("Waited " + limitMillis + " ms in vain until " + what);
        }
    }

    private void runWhile(BooleanSupplier condition, long endMillis) {
        while (condition.getAsBoolean()) {
            if (events.isEmpty() || events.peek().dueMillis > endMillis) {
                nowMillis = endMillis;
                return;
            }
            Event event = events.remove();
            nowMillis = event.dueMillis;
            event.action.run();
        }
    }
}
