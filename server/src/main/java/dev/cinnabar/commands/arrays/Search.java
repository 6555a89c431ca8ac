package dev.cinnabar.commands.arrays;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.regex.Allowance;
import dev.cinnabar.structures.regex.Regex;
import dev.cinnabar.structures.regex.Substring;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The tests and options of one ARGREP. */
final class Search {
    private static final int FIRST_WORD = 4;
    private static final int MOST_TESTS = 250;
    private static final int LONGEST_EXPRESSION = 2048;
    private static final List<String> TEST_NAMES = List.of("EXACT", "MATCH", "GLOB", "RE");

    private final List<Predicate<ArrayCursor>> tests = new ArrayList<>();
    private boolean needsAll;
    private boolean ignoresCase;
    private boolean wantsValues;
    private long limit = Long.MAX_VALUE;

    Search(Arguments args) {
        List<Integer> testsAt = new ArrayList<>();
        for (int at = FIRST_WORD; at < args.count(); at++) {
            if (isTest(args, at)) {
                checkTest(args, at, testsAt.size());
                testsAt.add(at++);
            } else if (args.is(at, "LIMIT") && at + 1 < args.count()) {
                limit = RangeCommands.limit(args, ++at);
            } else {
                readSwitch(args.get(at));
            }
        }
        if (testsAt.isEmpty()) {
            throw CommandException.syntax();
        }
        Allowance allowance = new Allowance();
        testsAt.forEach(at -> tests.add(test(args.get(at), args.get(at + 1), allowance)));
    }

    long limit() {
        return limit;
    }

    boolean wantsValues() {
        return wantsValues;
    }

    boolean accepts(ArrayCursor element) {
        for (int i = 0; i < tests.size(); i++) {
            if (tests.get(i).test(element) != needsAll) {
                return !needsAll;
            }
        }
        return needsAll;
    }

    private static boolean isTest(Arguments args, int at) {
        for (String name : TEST_NAMES) {
            if (args.is(at, name)) {
                return at + 1 < args.count();
            }
        }
        return false;
    }

    private static void checkTest(Arguments args, int at, int earlierTests) {
        if (earlierTests == MOST_TESTS) {
            throw new CommandException("ERR too many predicates, maximum is " + MOST_TESTS);
        } else if (args.is(at, "RE") && args.get(at + 1).length() > LONGEST_EXPRESSION) {
            throw new CommandException(
                    "ERR regular expression is too long, maximum is " + LONGEST_EXPRESSION + " bytes");
        }
    }

    private void readSwitch(Slice word) {
        if (word.is("AND") || word.is("OR")) {
            needsAll = word.is("AND");
        } else if (word.is("NOCASE")) {
            ignoresCase = true;
        } else if (word.is("WITHVALUES")) {
            wantsValues = true;
        } else {
            throw CommandException.syntax();
        }
    }

    private Predicate<ArrayCursor> test(Slice name, Slice operand, Allowance allowance) {
        if (name.is("GLOB")) {
            return element -> Glob.matches(operand, element.item().text(), ignoresCase);
        } else if (name.is("RE")) {
            if (operand.isEmpty()) {
                throw new CommandException("ERR regular expression is empty");
            }
            Regex regex = new Regex(operand, ignoresCase, allowance);
            return element -> regex.isFoundIn(element.item().text());
        } else if (name.is("EXACT") && !ignoresCase) {
            Item wanted = new Item().of(operand);
            return element -> element.holds(wanted);
        }
        Substring part = new Substring(operand, ignoresCase);
        boolean whole = name.is("EXACT");
        return element -> {
            Slice text = element.item().text();
            return (!whole || text.length() == operand.length()) && part.isFoundIn(text);
        };
    }
}
