package dev.cinnabar.commands.tracking;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Clients;
import dev.cinnabar.commands.tracking.Options.Mode;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of CLIENT TRACKING, with Redis's checks in Redis's order. */
final class TrackingRequest {
    private static final int FIRST_OPTION = 3;
    private static final String BEFORE_DISABLING =
            " before disabling tracking for this client, and then re-enabling it with a different mode.";

    private final List<Slice> prefixes = new ArrayList<>();
    private long redirect = Options.NO_REDIRECT;
    private boolean broadcast;
    private boolean optIn;
    private boolean optOut;
    private boolean noLoop;

    TrackingRequest(Arguments args, Clients clients) {
        for (int index = FIRST_OPTION; index < args.count(); index++) {
            boolean hasValue = index + 1 < args.count();
            if (args.is(index, "REDIRECT") && hasValue) {
                readRedirect(args, ++index, clients);
            } else if (args.is(index, "PREFIX") && hasValue) {
                prefixes.add(args.get(++index));
            } else if (args.is(index, "BCAST")) {
                broadcast = true;
            } else if (args.is(index, "OPTIN")) {
                optIn = true;
            } else if (args.is(index, "OPTOUT")) {
                optOut = true;
            } else if (args.is(index, "NOLOOP")) {
                noLoop = true;
            } else {
                throw CommandException.syntax();
            }
        }
    }

    /** Throws unless the options agree with each other, and with those of the tracker that there may be already. */
    Options validate(@Nullable Tracker present) {
        Mode before = present == null ? Mode.DEFAULT : present.options.mode();
        if (!broadcast && !prefixes.isEmpty()) {
            throw new CommandException("ERR PREFIX option requires BCAST mode to be enabled");
        }
        if (present != null && (before == Mode.BCAST) != broadcast) {
            throw new CommandException("ERR You can't switch BCAST mode on/off" + BEFORE_DISABLING);
        }
        if (broadcast && (optIn || optOut)) {
            throw new CommandException("ERR OPTIN and OPTOUT are not compatible with BCAST");
        }
        if (optIn && optOut) {
            throw new CommandException("ERR You can't specify both OPTIN mode and OPTOUT mode");
        }
        if ((optIn && before == Mode.OPTOUT) || (optOut && before == Mode.OPTIN)) {
            throw new CommandException("ERR You can't switch OPTIN/OPTOUT mode" + BEFORE_DISABLING);
        }
        for (int index = 0; index < prefixes.size(); index++) {
            refuseOverlap(prefixes.get(index), present == null ? List.of() : present.prefixes, "an existing");
            refuseOverlap(prefixes.get(index), prefixes.subList(index + 1, prefixes.size()), "another provided");
        }
        Mode mode = broadcast ? Mode.BCAST : optIn ? Mode.OPTIN : optOut ? Mode.OPTOUT : Mode.DEFAULT;
        return new Options(mode, redirect, noLoop);
    }

    /** A broadcast without a prefix has the empty one. */
    List<Slice> prefixes() {
        return broadcast && prefixes.isEmpty() ? List.of(new Slice()) : prefixes;
    }

    private void readRedirect(Arguments args, int index, Clients clients) {
        if (redirect != Options.NO_REDIRECT) {
            throw new CommandException("ERR A client can only redirect to a single other client");
        }
        redirect = args.integer(index);
        if (clients.find(redirect) == null) {
            throw new CommandException("ERR The client ID you want redirect to does not exist");
        }
    }

    private static void refuseOverlap(Slice prefix, Collection<Slice> others, String description) {
        for (Slice other : others) {
            if (prefix.startsWith(other) || other.startsWith(prefix)) {
                throw new CommandException(
                        "ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
                                .formatted(prefix, description, other));
            }
        }
    }
}
