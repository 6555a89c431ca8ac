package dev.cinnabar.structures.regex;

import static dev.cinnabar.structures.regex.RegexException.invalid;
import static dev.cinnabar.structures.regex.Term.UNBOUNDED;

import dev.cinnabar.structures.regex.Term.Anchor;
import dev.cinnabar.structures.regex.Term.Bytes;
import dev.cinnabar.structures.regex.Term.Choice;
import dev.cinnabar.structures.regex.Term.Repetition;
import dev.cinnabar.structures.regex.Term.Sequence;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Reads the dialect of Redis: POSIX extended expressions over bytes, with escapes and inline options. */
final class Parser {
    private static final int MOST_REPETITIONS = 255;
    private static final int DEEPEST_NESTING = 200;
    private static final int NONE = -1;
    private static final Term NOTHING = new Sequence(List.of());

    private final String source;
    private int at;
    private boolean ignoreCase;
    private boolean dotSkipsNewline;
    private boolean quoting;
    private int nesting;
    private int openGroups;
    private int captures;
    private int highestReference = NONE;

    private Parser(String source, boolean ignoreCase) {
        this.source = source;
        this.ignoreCase = ignoreCase;
    }

    /** Each character of the source stands for a byte. */
    static Term parse(String source, boolean ignoreCase) {
        Parser parser = new Parser(source, ignoreCase);
        Term term = parser.choice();
        if (parser.highestReference > parser.captures) {
            throw invalid("Invalid back reference");
        } else if (parser.highestReference != NONE) {
            throw new RegexException("regular expression backreferences are not supported");
        }
        return term;
    }

    private Term choice() {
        if (++nesting > DEEPEST_NESTING) {
            throw invalid("nested more than " + DEEPEST_NESTING + " deep");
        }
        List<Term> options = new ArrayList<>();
        do {
            List<Term> terms = new ArrayList<>();
            while (at < source.length() && (quoting || !(sees("|") || (openGroups > 0 && sees(")"))))) {
                terms.add(repeated(quoting ? quoted() : atom()));
            }
            options.add(terms.size() == 1 ? terms.getFirst() : new Sequence(terms));
        } while (takes("|"));
        nesting--;
        return options.size() == 1 ? options.getFirst() : new Choice(options);
    }

    private Term repeated(Term atom) {
        Term term = atom;
        while (!quoting && seesOneOf("*+?{")) {
            term = switch (source.charAt(at++)) {
                case '*' -> new Repetition(term, 0, UNBOUNDED);
                case '+' -> new Repetition(term, 1, UNBOUNDED);
                case '?' -> new Repetition(term, 0, 1);
                default -> counted(term);
            };
            // Whether a repetition is lazy makes no difference to whether the expression matches.
            if (!takes("?") && seesOneOf("*+")) {
                throw invalid("Invalid use of repetition operators");
            }
        }
        return term;
    }

    private Term counted(Term term) {
        int start = at;
        int least = number(10, Integer.MAX_VALUE);
        int most = takes(",") ? number(10, Integer.MAX_VALUE) : least;
        int endOfCounts = at;
        if (skipErrorLimits() && least == NONE && most == NONE) {
            least = 1;
            most = 1;
        }
        boolean skipped = at > endOfCounts;
        if (most != NONE && least > most) {
            throw invalid("Invalid contents of {}");
        } else if (Math.max(least, most) > MOST_REPETITIONS) {
            throw invalid("Maximum repetition in {} larger than " + MOST_REPETITIONS);
        } else if (at == source.length() && (!skipped || Character.isDigit(source.charAt(at - 1)))) {
            throw invalid("Missing '}'");
        } else if (at == start || !takes("}")) {
            throw invalid("Invalid contents of {}");
        }
        return new Repetition(term, Math.max(least, 0), most == NONE ? UNBOUNDED : most);
    }

    /** Redis accepts the limits of approximate matching, as in <code>a{~1}</code>, but matches exactly all the same. */
    private boolean skipErrorLimits() {
        String unused = "+-#~";
        while (seesOneOf(unused + ", ")) {
            String sign = source.substring(at, ++at);
            if (unused.contains(sign)) {
                unused = unused.replace(sign, "");
                number(10, Integer.MAX_VALUE);
            }
        }
        return unused.length() < 4;
    }

    private Term atom() {
        if (seesOneOf("*+?{")) {
            return NOTHING;
        }
        char symbol = source.charAt(at++);
        return switch (symbol) {
            case '(' -> group();
            case '[' -> bracket();
            case '\\' -> escape();
            case '^' -> Anchor.START;
            case '$' -> Anchor.END;
            case '.' -> new Bytes(ByteClasses.invert(ByteClasses.of(dotSkipsNewline ? "\n\n" : "")));
            default -> literal(symbol);
        };
    }

    private Term quoted() {
        Term term = sees("\\E") ? NOTHING : literal(source.charAt(at++));
        quoting = !takes("\\E");
        return term;
    }

    private Term literal(int symbol) {
        return new Bytes(inAnyCaseWanted(ByteClasses.only(symbol)));
    }

    private Term group() {
        if (!takes("?")) {
            captures++;
            return restOfGroup();
        }
        boolean ignoredCase = ignoreCase;
        boolean skippedNewline = dotSkipsNewline;
        // Options that stand alone govern all that follows in their group, its further alternatives too.
        Term term = readOptions() ? restOfGroup() : choice();
        ignoreCase = ignoredCase;
        dotSkipsNewline = skippedNewline;
        return term;
    }

    private Term restOfGroup() {
        openGroups++;
        Term term = choice();
        openGroups--;
        if (!takes(")")) {
            throw invalid("Missing ')'");
        }
        return term;
    }

    /** Returns true if a group follows them. */
    private boolean readOptions() {
        boolean on = true;
        while (seesOneOf("inrU-")) {
            switch (source.charAt(at++)) {
                case 'i' -> ignoreCase = on;
                case 'n' -> dotSkipsNewline = on;
                case '-' -> on = false;
                default -> {} // These choose among matches.
            }
        }
        if (takes(":")) {
            return true;
        } else if (sees("#")) {
            at = Math.max(at, source.indexOf(')', at));
        }
        if (!takes(")")) {
            throw invalid("Invalid regexp");
        }
        return false;
    }

    private Term escape() {
        if (at == source.length()) {
            throw invalid("Trailing backslash");
        }
        char symbol = source.charAt(at++);
        if (symbol >= '0' && symbol <= '9') {
            highestReference = Math.max(highestReference, symbol - '0');
        }
        return switch (symbol) {
            case 'b' -> Anchor.BOUNDARY;
            case 'B' -> Anchor.NO_BOUNDARY;
            case '<' -> Anchor.WORD_START;
            case '>' -> Anchor.WORD_END;
            case 'd', 's', 'w' -> new Bytes(shorthand(symbol));
            case 'D', 'S', 'W' -> new Bytes(ByteClasses.invert(shorthand(Character.toLowerCase(symbol))));
            case 'a', 'e', 'f', 'n', 'r', 't' -> literal("\7\33\f\n\r\t".charAt("aefnrt".indexOf(symbol)));
            case 'x' -> new Bytes(ByteClasses.only(hexadecimal()));
            case 'Q' -> {
                quoting = true;
                yield NOTHING;
            }
            default -> new Bytes(ByteClasses.only(symbol));
        };
    }

    private static BitSet shorthand(char letter) {
        return letter == 'w' ? ByteClasses.of("09AZ__az") : ByteClasses.named(letter == 'd' ? "digit" : "space");
    }

    private int hexadecimal() {
        boolean braced = takes("{");
        int code = number(16, braced ? Integer.MAX_VALUE : 2);
        if (braced && !takes("}")) {
            throw invalid("Missing '}'");
        }
        return Math.max(code, 0);
    }

    private Term bracket() {
        boolean negated = takes("^");
        BitSet members = new BitSet();
        int start = at;
        while (at == start || !takes("]")) {
            if (at == source.length()) {
                throw invalid("Missing ']'");
            }
            addMembers(members, at == start);
        }
        inAnyCaseWanted(members);
        return new Bytes(negated ? ByteClasses.invert(members) : members);
    }

    private void addMembers(BitSet members, boolean first) {
        if (at + 2 < source.length() && source.charAt(at + 1) == '-' && source.charAt(at + 2) != ']') {
            if (source.charAt(at) > source.charAt(at + 2)) {
                throw invalid("Invalid character range");
            }
            members.set(source.charAt(at), source.charAt(at + 2) + 1);
            at += 3;
        } else if (sees("[.") || sees("[=")) {
            throw invalid("Unknown collating element");
        } else if (takes("[:")) {
            int end = source.indexOf(':', at);
            members.or(ByteClasses.named(end < 0 ? "" : source.substring(at, end)));
            at = Math.min(end + 2, source.length());
        } else if (!first && sees("-") && !sees("-]") && at + 1 < source.length()) {
            throw invalid("Invalid character range");
        } else {
            members.set(source.charAt(at++));
        }
    }

    private BitSet inAnyCaseWanted(BitSet members) {
        return ignoreCase ? ByteClasses.addOtherCase(members) : members;
    }

    /** {@link #NONE} without digits. One too large for any use stays so. */
    private int number(int radix, int mostDigits) {
        int value = NONE;
        for (int digits = 0; digits < mostDigits && at < source.length(); digits++, at++) {
            int digit = Character.digit(source.charAt(at), radix);
            if (digit < 0) {
                break;
            }
            value = Math.min(Math.max(value, 0) * radix + digit, 1 << 24);
        }
        return value;
    }

    private boolean sees(String text) {
        return source.startsWith(text, at);
    }

    private boolean seesOneOf(String symbols) {
        return at < source.length() && symbols.indexOf(source.charAt(at)) >= 0;
    }

    private boolean takes(String text) {
        boolean there = sees(text);
        at += there ? text.length() : 0;
        return there;
    }
}
