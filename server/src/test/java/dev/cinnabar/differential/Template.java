package dev.cinnabar.differential;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One line of a family: a phrase that makes commands, how to compare their replies, and what care they need. */
record Template(Phrase phrase, Comparison comparison, Set<Caution> cautions) {
    enum Caution {
        /** A mutation could make a deadline come during the run, so the keys are deleted after one. */
        TIMED,
        /** The effect is random, so the keys are always deleted afterwards. */
        RANDOM,
        /** An extreme number would be obeyed at great cost, so no mutation brings or moves one. */
        TAME,
        /** A mutation could block the command or make its reply arbitrary. */
        INTACT
    }

    static Template parse(String line, Map<String, Phrase> rules) {
        String[] halves = line.split(" => ", 2);
        Comparison comparison = Comparison.EXACT;
        Set<Caution> cautions = EnumSet.noneOf(Caution.class);
        for (String note : halves.length == 1
                ? new String[0]
                : halves[1].toUpperCase(Locale.ROOT).split(" +", -1)) {
            if (Stream.of(Caution.values()).anyMatch(caution -> caution.name().equals(note))) {
                cautions.add(Caution.valueOf(note));
            } else {
                comparison = Comparison.valueOf(note);
            }
        }
        return new Template(Grammar.parse(halves[0], rules), comparison, cautions);
    }

    boolean is(Caution caution) {
        return cautions.contains(caution);
    }
}
