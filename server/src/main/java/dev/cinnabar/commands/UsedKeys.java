package dev.cinnabar.commands;

import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RM;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Finds the keys of one request, and what that request does with each, without allocating. Access control rests on it, so
 * where key specifications are only a guess, it follows the command's own grammar.
 */
public final class UsedKeys {
    /** Returns false to stop at this key. */
    public interface Test {
        boolean passes(Slice key, Set<KeyUse> uses);
    }

    /** Greater than every index. */
    public static final int ALL_PASS = Integer.MAX_VALUE;

    private static final Set<KeyUse> OVERWRITES = KeyUse.setOf(OW, UPDATE);
    private static final Set<KeyUse> READS = KeyUse.setOf(RO, ACCESS);
    private static final Set<KeyUse> REMOVES = KeyUse.setOf(RM, DELETE);
    private static final List<String> GET = List.of("GET");
    private static final List<String> CONDITIONS = List.of("IFEQ", "IFNE", "IFDEQ", "IFDNE");

    private static final int MIGRATE_KEY = 3;
    private static final int MIGRATE_OPTIONS = 6;

    private enum Grammar {
        AS_SPECIFIED,
        SET,
        DELEX,
        BITFIELD,
        SORT,
        RADIUS,
        STREAM_READ,
        MIGRATE
    }

    private final Grammar grammar;
    private final KeySpec[] specs;

    UsedKeys(String command, List<KeySpec> keySpecs) {
        specs = keySpecs.stream()
                .filter(spec -> !spec.uses().contains(KeyUse.NOT_KEY))
                .toArray(KeySpec[]::new);
        grammar = switch (command) {
            case "set" -> Grammar.SET;
            case "delex" -> Grammar.DELEX;
            case "bitfield" -> Grammar.BITFIELD;
            case "sort" -> Grammar.SORT;
            case "georadius", "georadiusbymember" -> Grammar.RADIUS;
            case "xread", "xreadgroup" -> Grammar.STREAM_READ;
            case "migrate" -> Grammar.MIGRATE;
            default -> Grammar.AS_SPECIFIED;
        };
    }

    /** The index of the first key that fails the test, or {@link #ALL_PASS}. The request's arity must be right. */
    public int firstFailing(Arguments args, Test test) {
        return switch (grammar) {
            case AS_SPECIFIED -> asSpecified(args, test);
            case SET -> one(args, 1, hasWord(args, 3, GET) ? specs[0].uses() : OVERWRITES, test);
            case DELEX -> one(args, 1, hasWord(args, 2, CONDITIONS) ? specs[0].uses() : REMOVES, test);
            case BITFIELD -> one(args, 1, onlyGetsFields(args) ? READS : specs[0].uses(), test);
            case SORT -> Math.min(one(args, 1, READS, test), one(args, sortDestination(args), OVERWRITES, test));
            case RADIUS -> radius(args, test);
            case STREAM_READ -> from(specs[0], Math.max(specs[0].begin(args), afterStreams(args)), args, test);
            case MIGRATE -> migrate(args, test);
        };
    }

    /** A count of keys that makes no sense gives no keys at all. The handler refuses such a request untouched. */
    private int asSpecified(Arguments args, Test test) {
        for (KeySpec spec : specs) {
            if (spec.hasBadCount(args)) {
                return ALL_PASS;
            }
        }
        int failing = ALL_PASS;
        for (int i = 0; i < specs.length && failing == ALL_PASS; i++) {
            failing = from(specs[i], specs[i].begin(args), args, test);
        }
        return failing;
    }

    private static int from(KeySpec spec, int begin, Arguments args, Test test) {
        for (int index = spec.first(begin), last = spec.last(begin, args); index <= last; index += spec.step()) {
            if (!test.passes(args.get(index), spec.uses())) {
                return index;
            }
        }
        return ALL_PASS;
    }

    private static int one(Arguments args, int index, Set<KeyUse> uses, Test test) {
        return index >= args.count() || test.passes(args.get(index), uses) ? ALL_PASS : index;
    }

    private static boolean hasWord(Arguments args, int from, List<String> words) {
        for (int index = from; index < args.count(); index++) {
            for (int i = 0; i < words.size(); i++) {
                if (args.is(index, words.get(i))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean onlyGetsFields(Arguments args) {
        int next = 2;
        while (args.is(next, "GET") || args.is(next, "OVERFLOW")) {
            next += args.is(next, "GET") ? 3 : 2;
        }
        return next == args.count();
    }

    /** The word STORE may also be a pattern, and only the last STORE counts. */
    private static int sortDestination(Arguments args) {
        int destination = args.count();
        for (int i = 2; i < args.count() - 1; i++) {
            if (args.is(i, "STORE")) {
                destination = ++i;
            } else if (args.is(i, "LIMIT")) {
                i += 2;
            } else if (args.is(i, "BY") || args.is(i, "GET")) {
                i++;
            }
        }
        return destination;
    }

    /** The specifications find only the first STORE and STOREDIST, but the last is the one that is written. */
    private int radius(Arguments args, Test test) {
        int failing = one(args, 1, READS, test);
        for (KeySpec spec : specs) {
            if (spec.start() instanceof KeySpec.Keyword(String keyword, int from)) {
                for (int i = from; i < args.count() && failing == ALL_PASS; i++) {
                    failing = args.is(i, keyword) ? one(args, i + 1, OVERWRITES, test) : ALL_PASS;
                }
            }
        }
        return failing;
    }

    /** A group or a consumer may be called STREAMS too. */
    private static int afterStreams(Arguments args) {
        int index = 1;
        while (index < args.count() && !args.is(index, "STREAMS")) {
            index += args.is(index, "GROUP") ? 3 : 1;
        }
        return Math.min(index + 1, args.count());
    }

    private int migrate(Arguments args, Test test) {
        int first = firstMigratedKey(args);
        return first == MIGRATE_KEY ? one(args, first, specs[0].uses(), test) : from(specs[1], first, args, test);
    }

    /** For MIGRATE, whose key specifications would also find the empty string that stands for no key. */
    public static void forEachMigratedKey(Arguments args, IntConsumer visitor) {
        int first = firstMigratedKey(args);
        IntStream.range(first, first == MIGRATE_KEY ? first + 1 : args.count()).forEach(visitor);
    }

    /** A password may be the word KEYS too. */
    private static int firstMigratedKey(Arguments args) {
        int index = MIGRATE_OPTIONS;
        while (index < args.count() && !args.is(index, "KEYS")) {
            index += args.is(index, "AUTH2") ? 3 : args.is(index, "AUTH") ? 2 : 1;
        }
        return index < args.count() && args.get(MIGRATE_KEY).isEmpty() ? index + 1 : MIGRATE_KEY;
    }
}
