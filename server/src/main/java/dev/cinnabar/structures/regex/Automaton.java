package dev.cinnabar.structures.regex;

import dev.cinnabar.structures.regex.Term.Anchor;
import dev.cinnabar.structures.regex.Term.Bytes;
import dev.cinnabar.structures.regex.Term.Choice;
import dev.cinnabar.structures.regex.Term.Repetition;
import dev.cinnabar.structures.regex.Term.Sequence;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Thompson's nondeterministic automaton for an expression. It follows all paths at once, and so never backtracks. */
final class Automaton {
    private static final int MATCHED = 0;

    /** With a test, it goes on to {@code next} if that passes. Without, it goes both ways. */
    private record Node(@Nullable Term test, int next, int other) {}

    private final List<Node> nodes = new ArrayList<>();
    private final Allowance allowance;
    private final int start;
    private final int[] pending;

    Automaton(Term term, Allowance allowance) {
        this.allowance = allowance;
        start = build(term, fork(MATCHED, MATCHED));
        pending = new int[2 * nodes.size() + 1];
    }

    /**
     * The nodes that are reached by taking the byte {@code after}, from these or from a match that starts here. Null if a
     * match ends before that byte.
     */
    @Nullable
    BitSet advance(BitSet from, int before, int after) {
        BitSet seen = new BitSet(nodes.size());
        BitSet reached = new BitSet();
        int steps = nodes.size() / Long.SIZE;
        int count = 0;
        pending[count++] = start;
        for (int node = from.nextSetBit(0); node >= 0; node = from.nextSetBit(node + 1)) {
            pending[count++] = node;
        }
        for (; count > 0 && !seen.get(MATCHED); steps++) {
            int number = pending[--count];
            if (seen.get(number)) {
                continue;
            }
            seen.set(number);
            Node node = nodes.get(number);
            if (node.test == null) {
                pending[count++] = node.other;
                pending[count++] = node.next;
            } else if (node.test instanceof Anchor anchor && anchor.holds(before, after)) {
                pending[count++] = node.next;
            } else if (node.test instanceof Bytes(BitSet members) && members.get(after)) {
                reached.set(node.next);
            }
        }
        allowance.spendSteps(steps);
        return seen.get(MATCHED) ? null : reached;
    }

    /** Returns the node that matches the term and then goes on to {@code next}. */
    private int build(Term term, int next) {
        allowance.spendPart();
        return switch (term) {
            case Bytes _, Anchor _ -> add(new Node(term, next, next));
            case Sequence(List<Term> terms) -> {
                int first = next;
                for (Term part : terms.reversed()) {
                    first = build(part, first);
                }
                yield first;
            }
            case Choice(List<Term> terms) ->
                terms.stream()
                        .mapToInt(option -> build(option, next))
                        .reduce(this::fork)
                        .orElseThrow();
            case Repetition repetition -> repeat(repetition, next);
        };
    }

    private int repeat(Repetition repetition, int next) {
        int first = next;
        int required = repetition.least();
        if (repetition.most() == Term.UNBOUNDED) {
            int loop = fork(next, next);
            int body = build(repetition.term(), loop);
            nodes.set(loop, new Node(null, body, next));
            first = required-- > 0 ? body : loop;
        }
        for (int optional = repetition.most() - repetition.least(); optional > 0; optional--) {
            first = fork(build(repetition.term(), first), next);
        }
        for (; required > 0; required--) {
            first = build(repetition.term(), first);
        }
        return first;
    }

    private int fork(int one, int other) {
        return add(new Node(null, one, other));
    }

    private int add(Node node) {
        nodes.add(node);
        return nodes.size() - 1;
    }
}
