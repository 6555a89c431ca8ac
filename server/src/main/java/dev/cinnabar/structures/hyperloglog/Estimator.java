package dev.cinnabar.structures.hyperloglog;

import static dev.cinnabar.structures.hyperloglog.Registers.COUNT;
import static dev.cinnabar.structures.hyperloglog.Registers.MASK;

import java.util.Arrays;

/** Turns the number of registers of each rank into a cardinality, by Ertl's improved raw estimator. */
final class Estimator {
    static final int MAX_RANK = Long.SIZE - Registers.INDEX_BITS + 1;

    private static final double ALPHA = 0.7213475204444817; // 1 / (2 ln 2)
    private static final int RANKS = MASK + 1;

    private final int[] tallies = new int[RANKS];

    void clear() {
        Arrays.fill(tallies, 0);
    }

    void add(int rank, int registers) {
        tallies[rank] += registers;
    }

    long estimate() {
        double sum = COUNT * tau(1 - registersOf(MAX_RANK) / COUNT);
        for (int rank = MAX_RANK - 1; rank > 0; rank--) {
            sum = (sum + registersOf(rank)) / 2;
        }
        sum += COUNT * sigma(registersOf(0) / COUNT);
        return Math.round(ALPHA * COUNT * COUNT / sum);
    }

    private double registersOf(int rank) {
        return tallies[rank];
    }

    /** Corrects for empty registers: x plus the sum of x^(2^k) 2^(k-1). */
    private static double sigma(double x) {
        if (x == 1) {
            return Double.POSITIVE_INFINITY;
        }
        double sum = x;
        for (double power = x * x, weight = 1; sum + power * weight != sum; power *= power, weight *= 2) {
            sum += power * weight;
        }
        return sum;
    }

    /** Corrects for saturated registers: a third of 1 - x less the sum of (1 - x^(2^-k))^2 2^-k. */
    private static double tau(double x) {
        if (x == 0) {
            return 0;
        }
        double sum = 1 - x;
        double root = Math.sqrt(x);
        for (double weight = 0.5; sum - (1 - root) * (1 - root) * weight != sum; weight /= 2) {
            sum -= (1 - root) * (1 - root) * weight;
            root = Math.sqrt(root);
        }
        return sum / 3;
    }
}
