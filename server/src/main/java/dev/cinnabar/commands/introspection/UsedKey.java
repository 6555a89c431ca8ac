package dev.cinnabar.commands.introspection;

import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RM;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A key of one request, and what that request does with it. This is more exact than its command's key specifications. */
record UsedKey(Slice name, Set<KeyUse> uses) {
    /** None at all if a count of keys makes no sense. */
    static List<UsedKey> allIn(Command command, Arguments request) {
        List<UsedKey> keys = new ArrayList<>();
        for (KeySpec spec : command.keySpecs()) {
            if (hasBadCount(spec, request)) {
                return List.of();
            }
            Set<KeyUse> uses = exactUses(command, spec, request);
            spec.forEachIndex(request, index -> keys.add(new UsedKey(request.get(index), uses)));
        }
        int destination = command.name().equals("sort") ? sortDestination(request) : 0;
        if (destination > 0) {
            keys.add(new UsedKey(request.get(destination), EnumSet.of(OW, UPDATE)));
        }
        return keys;
    }

    private static boolean hasBadCount(KeySpec spec, Arguments request) {
        if (spec.start() instanceof KeySpec.Index(int start) && spec.extent() instanceof KeySpec.Counted counted) {
            long count = Integers.parse(request.get(start + counted.countOffset()));
            return count < 1 || count > Math.ceilDiv(request.count() - start - counted.firstOffset(), counted.step());
        }
        return false;
    }

    private static Set<KeyUse> exactUses(Command command, KeySpec spec, Arguments request) {
        Set<KeyUse> widest = EnumSet.copyOf(spec.uses());
        widest.remove(KeyUse.VARIABLE_FLAGS);
        return switch (command.name()) {
            case "set" -> hasWord(request, 3, "GET") ? widest : EnumSet.of(OW, UPDATE);
            case "bitfield" -> onlyGetsFields(request) ? EnumSet.of(RO, ACCESS) : widest;
            case "delex" -> hasWord(request, 2, "IFEQ", "IFNE", "IFDEQ", "IFDNE") ? widest : EnumSet.of(RM, DELETE);
            default -> widest;
        };
    }

    private static boolean hasWord(Arguments request, int from, String... words) {
        return IntStream.range(from, request.count())
                .anyMatch(index -> Arrays.stream(words).anyMatch(word -> request.is(index, word)));
    }

    private static boolean onlyGetsFields(Arguments request) {
        int next = 2;
        while (request.is(next, "GET") || request.is(next, "OVERFLOW")) {
            next += request.is(next, "GET") ? 3 : 2;
        }
        return next == request.count();
    }

    /** The word STORE may also be a pattern, and only the last STORE counts. */
    private static int sortDestination(Arguments request) {
        int destination = 0;
        for (int i = 2; i < request.count() - 1; i++) {
            if (request.is(i, "STORE")) {
                destination = ++i;
            } else if (request.is(i, "LIMIT")) {
                i += 2;
            } else if (request.is(i, "BY") || request.is(i, "GET")) {
                i++;
            }
        }
        return destination;
    }
}
