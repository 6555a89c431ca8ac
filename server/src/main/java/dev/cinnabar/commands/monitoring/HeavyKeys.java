package dev.cinnabar.commands.monitoring;

import dev.cinnabar.bytes.Slice;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys that have gathered the most weight, in bounded memory. Not thread-safe.
 *
 * <p>This is the space-saving algorithm, evicting in batches. When the map is full its lighter half goes. A key that comes
 * later may have been among them, so it is ranked as if it had their greatest weight already. A key with more than one
 * {@value #KEPT}th of all weight is therefore never lost. The weights reported are those really seen.
 */
final class HeavyKeys {
    private static final int KEPT = 1024;

    /** Longer keys are told apart, and shown, by this much of their start. */
    private static final int LONGEST_KEY = 1024;

    static final class Tally {
        final Slice key;
        private final long benefitOfDoubt;
        long weight;

        private Tally(Slice key, long benefitOfDoubt) {
            this.key = key;
            this.benefitOfDoubt = benefitOfDoubt;
        }

        private long mostWeight() {
            return weight + benefitOfDoubt;
        }
    }

    private final Map<Slice, Tally> tallies = new HashMap<>();
    private final Slice start = new Slice();
    private long greatestDropped;

    void add(Slice key, long weight) {
        Tally tally = tallies.get(start.wrap(key.array(), key.offset(), Math.min(key.length(), LONGEST_KEY)));
        if (tally == null) {
            if (tallies.size() == 2 * KEPT) {
                dropLighterHalf();
            }
            tally = new Tally(start.copy(), greatestDropped);
            tallies.put(tally.key, tally);
        }
        tally.weight += weight;
        start.clear();
    }

    List<Tally> heaviest(int count) {
        return tallies.values().stream()
                .sorted(Comparator.<Tally>comparingLong(tally -> tally.weight).reversed())
                .limit(count)
                .toList();
    }

    private void dropLighterHalf() {
        List<Tally> lightest = tallies.values().stream()
                .sorted(Comparator.comparingLong(Tally::mostWeight))
                .limit(KEPT)
                .toList();
        lightest.forEach(tally -> tallies.remove(tally.key));
        greatestDropped = lightest.getLast().mostWeight();
    }
}
