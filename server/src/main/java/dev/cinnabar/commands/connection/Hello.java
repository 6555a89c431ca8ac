package dev.cinnabar.commands.connection;

import dev.cinnabar.commands.Versions;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/**
 * What a HELLO asks for.
 *
 * @param credentials the index of the user's name, which the password follows, or 0
 */
public record Hello(boolean resp3, int credentials, String name) {
    /** What the request does not mention stays as given. */
    public static Hello parse(Arguments args, boolean wasResp3, String oldName) {
        boolean resp3 = args.count() == 1 ? wasResp3 : wantsResp3(args);
        int credentials = 0;
        String name = oldName;
        for (int i = 2; i < args.count(); i += 2) {
            if (args.is(i, "AUTH") && i + 2 < args.count()) {
                credentials = ++i;
            } else if (args.is(i, "SETNAME") && i + 1 < args.count()) {
                name = ClientCommands.name(args.get(i + 1));
            } else {
                throw new CommandException("ERR Syntax error in HELLO option '" + args.text(i) + "'");
            }
        }
        return new Hello(resp3, credentials, name);
    }

    public static CommandException notLoggedIn() {
        return new CommandException("NOAUTH HELLO must be called with the client already authenticated, otherwise"
                + " the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select"
                + " the RESP protocol version at the same time");
    }

    /** A Sentinel has no role. */
    public static void greet(ReplyWriter reply, long clientId, String mode, @Nullable String role) {
        reply.map(role == null ? 6 : 7);
        reply.bulk("server");
        reply.bulk("redis"); // Jedis turns its cache off for any other name.
        reply.bulk("version");
        reply.bulk(Versions.REDIS);
        reply.bulk("proto");
        reply.integer(reply.isResp3() ? 3 : 2);
        reply.bulk("id");
        reply.integer(clientId);
        reply.bulk("mode");
        reply.bulk(mode);
        if (role != null) {
            reply.bulk("role");
            reply.bulk(role);
        }
        reply.bulk("modules");
        reply.array(0);
    }

    private static boolean wantsResp3(Arguments args) {
        long version = args.integer(1, "ERR Protocol version is not an integer or out of range");
        if (version != 2 && version != 3) {
            throw new CommandException("NOPROTO unsupported protocol version");
        }
        return version == 3;
    }
}
