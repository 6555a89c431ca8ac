package dev.cinnabar.structures.regex;

import static dev.cinnabar.structures.regex.Term.Anchor.EDGE;

import dev.cinnabar.bytes.Slice;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression for one thread. It remembers the steps of its {@link Automaton}, so that a byte mostly costs one
 * look in a table. When it has met {@value #MOST_STATES} states, it forgets them all.
 */
public final class Regex {
    private static final int MOST_STATES = 256;

    /** What making a state costs, in steps of the automaton. */
    private static final int STEPS_PER_STATE = 30;

    /** {@code before} is any byte that anchors take for the last one read. */
    private record Position(BitSet nodes, int before) {}

    private static final class State {
        final Position position;
        final @Nullable State[] successors = new State[EDGE + 1];

        State(Position position) {
            this.position = position;
        }
    }

    private final Automaton automaton;
    private final Allowance allowance;
    private final Map<Position, State> states = new HashMap<>();
    private final Position beginning = new Position(new BitSet(), EDGE);
    private final State matched = new State(beginning);
    private State first = new State(beginning);

    /** Throws {@link RegexException}, as matching may too. */
    public Regex(Slice source, boolean ignoreCase, Allowance allowance) {
        this.allowance = allowance;
        automaton = new Automaton(Parser.parse(source.toString(), ignoreCase), allowance);
    }

    /** Whether some part of the text matches. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isFoundIn(Slice text) {
        allowance.earn(text.length() + 1);
        State state = first;
        for (int i = 0; i < text.length() && state != matched; i++) {
            state = follow(state, Byte.toUnsignedInt(text.byteAt(i)));
        }
        return state == matched || follow(state, EDGE) == matched;
    }

    private State follow(State state, int symbol) {
        State known = state.successors[symbol];
        return known != null ? known : discover(state, symbol);
    }

    private State discover(State state, int symbol) {
        allowance.spendSteps(STEPS_PER_STATE);
        if (states.size() == MOST_STATES) {
            states.clear();
            first = new State(beginning);
        }
        BitSet reached = automaton.advance(state.position.nodes, state.position.before, symbol);
        State next = reached == null
                ? matched
                : states.computeIfAbsent(new Position(reached, ByteClasses.isWord(symbol) ? '_' : ' '), State::new);
        state.successors[symbol] = next;
        return next;
    }
}
