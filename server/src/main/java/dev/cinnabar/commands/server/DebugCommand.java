package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.DebugSubcommand;
import dev.cinnabar.commands.DebugSwitches;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.Sizes;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * DEBUG, for tests. To Redis it is one command, not a container, so its subcommands have a table of their own here. Those
 * that would only show Redis's insides do not exist.
 */
public final class DebugCommand {
    private static final long NAP_NANOS = 10_000_000;

    private final List<DebugSubcommand> subcommands = new ArrayList<>(List.of(
            new DebugSubcommand("DIGEST", 2, 2, "", "Returns a fingerprint of all data.", Digests::ofEverything),
            new DebugSubcommand(
                    "DIGEST-VALUE",
                    2,
                    Integer.MAX_VALUE,
                    "[key]...",
                    "Returns fingerprints of values.",
                    Digests::ofValues),
            new DebugSubcommand(
                    "ERROR",
                    3,
                    3,
                    "text",
                    "Answers with this error.",
                    call -> call.reply().error(call.args().text(2))),
            new DebugSubcommand("LOG", 3, 3, "message", "Writes to the log.", DebugCommand::log),
            new DebugSubcommand("OBJECT", 3, 3, "key", "Tells where and how a value is stored.", DebugCommand::object),
            new DebugSubcommand(
                    "PAUSE-CRON",
                    3,
                    3,
                    "<0 | 1>",
                    "Stops or starts all work that runs on a timer.",
                    DebugCommand::pauseCron),
            new DebugSubcommand(
                    "POPULATE", 3, 5, "count [prefix [size]]", "Makes numbered string keys.", DebugCommand::populate),
            new DebugSubcommand(
                    "PROTOCOL", 3, 3, "type", "Answers with a sample of a reply type.", SampleReplies::reply),
            new DebugSubcommand(
                    "REPLYBUFFER",
                    4,
                    4,
                    "option value",
                    "Has no effect: a client has no reply buffer of its own to resize.",
                    call -> call.reply().ok()),
            new DebugSubcommand(
                    "QUICKLIST-PACKED-THRESHOLD",
                    3,
                    3,
                    "size",
                    "Gives list elements of this size a block each; 0 undoes it.",
                    DebugCommand::setListThreshold),
            new DebugSubcommand(
                    "SET-ACTIVE-EXPIRE",
                    3,
                    3,
                    "<0 | 1>",
                    "Stops or starts the removal of dead keys that no command meets.",
                    DebugCommand::setActiveExpire),
            new DebugSubcommand(
                    "SET-DISABLE-DENY-SCRIPTS",
                    3,
                    3,
                    "<0 | 1>",
                    "Lets scripts call the commands that they otherwise may not, or stops that.",
                    DebugCommand::setScriptsMayCallAnything),
            new DebugSubcommand("SLEEP", 3, 3, "seconds", "Holds up every command with keys.", DebugCommand::sleep),
            new DebugSubcommand("HELP", 2, 2, "", "Lists the subcommands.", this::help)));

    private DebugCommand(List<DebugSubcommand> further) {
        subcommands.addAll(subcommands.size() - 1, further);
    }

    public static void declare(Declarations all) {
        all.family("server", _ -> new DebugCommand(all.debugSubcommands()))
                .add("debug", -2, DebugCommand::debug)
                .flags(ADMIN, NOSCRIPT, LOADING, STALE)
                .roaming()
                .syntax("subcommand [arg]...")
                .internal()
                .summary("Tools for tests, off unless enable-debug-command allows them. See DEBUG HELP.");
    }

    private void debug(Call call) {
        Arguments args = call.args();
        if (!call.server()
                .config()
                .get(Settings.ENABLE_DEBUG_COMMAND)
                .allows(call.client().link().isLocal())) {
            throw new CommandException("ERR DEBUG command not allowed. If the enable-debug-command option is set to"
                    + " \"local\", you can run it from a local connection, otherwise you need to set this option in the"
                    + " configuration file, and then restart the server.");
        }
        subcommands.stream()
                .filter(known -> args.is(1, known.name())
                        && args.count() >= known.leastWords()
                        && args.count() <= known.mostWords())
                .findFirst()
                .orElseThrow(() -> CommandException.badSubcommand(args, "DEBUG"))
                .handler()
                .accept(call);
    }

    private void help(Call call) {
        call.reply().array(1 + 2L * subcommands.size());
        call.reply().status("DEBUG <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
        for (DebugSubcommand subcommand : subcommands) {
            call.reply().status((subcommand.name() + " " + subcommand.syntax()).strip());
            call.reply().status("    " + subcommand.summary());
        }
    }

    private static void log(Call call) {
        call.server()
                .log()
                .log(WARNING, "DEBUG LOG: " + ByteText.decode(call.args().text(2)));
        call.reply().ok();
    }

    private static void object(Call call) {
        Entry entry = call.keys().findEvenIfDead(call.args().get(2));
        if (entry == null) {
            throw new CommandException("ERR no such key");
        }
        long idleSeconds = call.keys().usage().idleSeconds(entry);
        call.reply()
                .status("Value at:0x" + Long.toHexString(entry.address()) + " refcount:1 encoding:"
                        + entry.kind().encoding() + " lru:" + entry.use() + " lru_seconds_idle:" + idleSeconds);
    }

    private static void pauseCron(Call call) {
        DebugSwitches.of(call.server()).ticksPaused = call.args().integer(2) != 0;
        call.reply().ok();
    }

    private static void populate(Call call) {
        Arguments args = call.args();
        long count = args.nonNegative(2);
        String prefix = args.count() > 3 ? args.get(3) + ":" : "key:";
        long size = args.count() > 4 ? args.nonNegative(4) : 0;
        if (size > Math.min(call.server().config().get(Settings.PROTO_MAX_BULK_LEN), Integer.MAX_VALUE / 2)) {
            throw new CommandException("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
        }
        Strings strings = new Strings(call.workspace());
        for (long number = 0; number < count && !call.server().lifetime().isOver(); number++) {
            Slice key = Slice.of(prefix + number);
            call.keys().startCommand(); // Each key is a whole change, so running out of memory is only an error.
            if (call.keys().write(key) == null) {
                byte[] value = ("value:" + number).getBytes(US_ASCII);
                strings.put(
                        key, null, Slice.of(size == 0 ? value : Arrays.copyOf(value, (int) size)), Entry.NO_DEADLINE);
                call.keys().lapsed(key); // As in Redis, these keys are neither logged nor counted.
            }
        }
        call.reply().ok();
    }

    private static void setListThreshold(Call call) {
        long bytes = Sizes.parse(call.args().text(2));
        if (bytes < 0 || bytes >= 1L << Integer.SIZE) {
            throw new CommandException("ERR argument must be a memory value bigger than 1 and smaller than 4gb");
        }
        DebugSwitches.of(call.server()).loneListElementBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        call.reply().ok();
    }

    private static void setActiveExpire(Call call) {
        call.server().store().setSweeping(call.args().integer(2) != 0);
        call.reply().ok();
    }

    private static void setScriptsMayCallAnything(Call call) {
        DebugSwitches.of(call.server()).scriptsMayCallAnything = call.args().integer(2) != 0;
        call.reply().ok();
    }

    private static void sleep(Call call) {
        long nanos = (long) (call.args().real(2) * 1e9);
        call.keys().guard().requireAll();
        long start = System.nanoTime();
        Server server = call.server();
        for (Workspace workspace : server.workspaces()) { // Or other loops would still answer PING.
            workspace.loop().execute(() -> sleep(server, start, nanos));
        }
        sleep(server, start, nanos);
        call.reply().ok();
    }

    private static void sleep(Server server, long start, long nanos) {
        for (long slept;
                (slept = System.nanoTime() - start) < nanos
                        && !server.lifetime().isOver(); ) {
            LockSupport.parkNanos(Math.min(nanos - slept, NAP_NANOS));
        }
    }
}
