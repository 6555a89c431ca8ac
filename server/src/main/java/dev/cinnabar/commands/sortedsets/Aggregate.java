package dev.cinnabar.commands.sortedsets;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.CommandException;
import java.util.function.DoubleBinaryOperator;

/** How a union or an intersection merges the scores that a member has in its sources. */
enum Aggregate implements DoubleBinaryOperator {
    SUM,
    MIN,
    MAX,
    /** A sum in which every score is 1. */
    COUNT;

    static Aggregate parse(Slice word) {
        for (Aggregate aggregate : values()) {
            if (word.is(aggregate.name())) {
                return aggregate;
            }
        }
        throw CommandException.syntax();
    }

    /** Infinities that cancel out, or one that is multiplied by zero, make zero. */
    static double orZero(double score) {
        return Double.isNaN(score) ? 0 : score;
    }

    /** May be NaN. */
    double weigh(double score, double weight) {
        return this == COUNT ? weight : score * weight;
    }

    @Override
    public double applyAsDouble(double total, double score) {
        return switch (this) {
            case SUM, COUNT -> orZero(total + score);
            case MIN -> score < total ? score : total;
            case MAX -> score > total ? score : total;
        };
    }
}
