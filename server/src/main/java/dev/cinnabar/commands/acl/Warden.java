package dev.cinnabar.commands.acl;

import static dev.cinnabar.commands.UsedKeys.ALL_PASS;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Restrictions;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds requests against all of one user's selectors, and words the refusals. Immutable. */
final class Warden implements Restrictions {
    private static final String CHANGED = "NOPERM ACLs rules changed between the moment the transaction was accumulated"
            + " and the EXEC call. This command is no longer allowed for the following reason: no permission to ";

    private final String user;
    private final Permit[] permits;
    private final AclLog log;

    Warden(String user, List<Permit> permits, AclLog log) {
        this.user = user;
        this.permits = permits.toArray(Permit[]::new);
        this.log = log;
    }

    boolean allowsEverything() {
        return Stream.of(permits).anyMatch(Permit::allowsEverything);
    }

    boolean allowsChannel(Slice name, boolean isPattern) {
        return Stream.of(permits).anyMatch(permit -> permit.allowsChannel(name, isPattern));
    }

    @Override
    public boolean allows(Command command, Arguments args) {
        return furthestFailing(command, args) == ALL_PASS;
    }

    @Override
    public boolean allowsWithAnyKey(Command command, Arguments args) {
        for (Permit permit : permits) {
            if (permit.readsAllKeys() && permit.firstFailing(command, args) == ALL_PASS) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable String refusal(
            Workspace workspace, Client client, Command command, Arguments args, Occasion occasion) {
        int index = furthestFailing(command, args);
        if (index == ALL_PASS) {
            return null;
        }
        Denial denial = denial(command, index);
        String context = occasion == Occasion.SCRIPT ? "lua" : AclLog.contextOf(client);
        log.add(workspace, client, denial, context, index == 0 ? Slice.of(command.name()) : args.get(index), user);
        String cause = index == 0 ? mayNotRun(command) : "No permissions to access a " + denial.word;
        return switch (occasion) {
            case REQUEST -> "NOPERM " + cause;
            case SCRIPT -> "ERR ACL failure in script: " + cause;
            case EXEC ->
                CHANGED
                        + switch (denial) {
                            case KEY -> "touch the specified keys";
                            case CHANNEL -> "access one of the channels used as arguments";
                            default -> "execute the command or subcommand";
                        };
        };
    }

    /** For ACL DRYRUN: why the request is not allowed, or null. */
    @Nullable
    String explain(Command command, Arguments args) {
        int index = furthestFailing(command, args);
        if (index == ALL_PASS) {
            return null;
        }
        return index == 0
                ? mayNotRun(command)
                : "User %s has no permissions to access the '%s' %s"
                        .formatted(user, args.get(index), denial(command, index).word);
    }

    /** The selector that comes closest to allowing a request has the most telling reason. */
    private int furthestFailing(Command command, Arguments args) {
        int furthest = 0;
        for (int i = 0; i < permits.length && furthest != ALL_PASS; i++) {
            furthest = Math.max(furthest, permits[i].firstFailing(command, args));
        }
        return furthest;
    }

    private String mayNotRun(Command command) {
        return "User " + user + " has no permissions to run the '" + command.name() + "' command";
    }

    private static Denial denial(Command command, int index) {
        return index == 0 ? Denial.COMMAND : command.has(CommandFlag.PUBSUB) ? Denial.CHANNEL : Denial.KEY;
    }
}
