package dev.cinnabar.commands.connection;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Preferences;
import dev.cinnabar.commands.Preferences.Replies;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;

/** The subcommands of CLIENT by which a connection sets itself up, and those that pause the others. */
public final class ClientCommands {
    private static final String[] TO_ALL_NODES = {"request_policy:all_nodes", "response_policy:all_succeeded"};

    private ClientCommands() {}

    public static void declare(Declarations all) {
        Family<ClientCommands> family = all.family("connection", _ -> new ClientCommands(), Category.CONNECTION);
        family.container("client").since("2.4.0").summary("Commands about connections.");
        family.help("client").since("5.0.0");
        declareIdentity(family);
        declareControls(family);
    }

    private static void declareIdentity(Family<ClientCommands> family) {
        usual(family.add(
                        "client|id",
                        2,
                        (_, call) -> call.reply().integer(call.client().id())))
                .since("5.0.0")
                .summary("Returns the connection's number, which no other will have.");
        usual(family.add("client|getname", 2, ClientCommands::getname))
                .since("2.6.9")
                .summary("Returns the connection's name.");
        usual(family.add("client|setname", 3, ClientCommands::setname))
                .tips(TO_ALL_NODES)
                .since("2.6.9")
                .syntax("connection-name")
                .summary("Names the connection; an empty name removes it.");
        usual(family.add("client|setinfo", 4, ClientCommands::setinfo))
                .tips(TO_ALL_NODES)
                .since("7.2.0")
                .syntax("<LIB-NAME libname | LIB-VER libver>")
                .summary("Records which library the connection comes from.");
    }

    private static void declareControls(Family<ClientCommands> family) {
        usual(family.add("client|reply", 3, ClientCommands::reply))
                .since("3.2.0")
                .syntax("<ON | OFF | SKIP>")
                .summary("Turns replies on or off, or drops the next one.");
        usual(family.add("client|no-evict", 3, ClientCommands::noEvict))
                .flags(ADMIN)
                .since("7.0.0")
                .syntax("<ON | OFF>")
                .summary("Exempts the connection from client eviction.");
        usual(family.add("client|no-touch", 3, ClientCommands::noTouch))
                .since("7.2.0")
                .syntax("<ON | OFF>")
                .summary("Stops the connection's commands from counting as uses of their keys.");
        usual(family.add("client|pause", -3, ClientCommands::pause))
                .flags(ADMIN)
                .roaming()
                .since("3.0.0")
                .syntax("timeout:int [WRITE | ALL]")
                .summary("Holds back all commands, or only writes, for so many milliseconds.");
        usual(family.add("client|unpause", 2, ClientCommands::unpause))
                .flags(ADMIN)
                .roaming()
                .since("6.2.0")
                .summary("Ends a pause early.");
    }

    static Declaration usual(Declaration subcommand) {
        return subcommand.flags(NOSCRIPT, LOADING, STALE);
    }

    public static String name(Slice text) {
        return label(text, "Client names");
    }

    /** CLIENT LIST could not be parsed if its values had spaces or line breaks. */
    private static String label(Slice text, String what) {
        String label = text.toString();
        if (!label.chars().allMatch(letter -> letter > ' ' && letter <= '~')) {
            throw new CommandException("ERR " + what + " cannot contain spaces, newlines or special characters.");
        }
        return label;
    }

    private void getname(Call call) {
        String name = call.client().preferences().name;
        if (name.isEmpty()) {
            call.reply().nil();
        } else {
            call.reply().bulk(name);
        }
    }

    private void setname(Call call) {
        call.client().preferences().name = name(call.args().get(2));
        call.reply().ok();
    }

    private void setinfo(Call call) {
        Arguments args = call.args();
        if (args.is(2, "LIB-NAME")) {
            call.client().preferences().libraryName = label(args.get(3), args.text(2));
        } else if (args.is(2, "LIB-VER")) {
            call.client().preferences().libraryVersion = label(args.get(3), args.text(2));
        } else {
            throw new CommandException("ERR Unrecognized option '" + args.text(2) + "'");
        }
        call.reply().ok();
    }

    private void reply(Call call) {
        Preferences preferences = call.client().preferences();
        if (call.args().is(2, "SKIP")) {
            preferences.replies = preferences.replies == Replies.OFF ? Replies.OFF : Replies.SKIP_NEXT;
        } else if (isOn(call.args())) {
            preferences.replies = Replies.ON;
            call.reply().ok();
        } else {
            preferences.replies = Replies.OFF;
        }
    }

    private void noEvict(Call call) {
        call.client().preferences().noEvict = isOn(call.args());
        call.reply().ok();
    }

    private void noTouch(Call call) {
        call.client().preferences().noTouch = isOn(call.args());
        call.reply().ok();
    }

    private static boolean isOn(Arguments args) {
        if (!args.is(2, "ON") && !args.is(2, "OFF")) {
            throw CommandException.syntax();
        }
        return args.is(2, "ON");
    }

    private void pause(Call call) {
        Arguments args = call.args();
        if (args.count() > 4) {
            throw CommandException.badSubcommand(args, "CLIENT");
        }
        if (args.count() == 4 && !args.is(3, "WRITE") && !args.is(3, "ALL")) {
            throw new CommandException("ERR CLIENT PAUSE mode must be WRITE or ALL");
        }
        long millis = args.integer(2, "ERR timeout is not an integer or out of range");
        Wait.checkMillis(millis, call.keys().now());
        call.server().pause().start(call.workspace(), millis, !args.is(3, "WRITE"));
        call.reply().ok();
    }

    private void unpause(Call call) {
        call.server().pause().end();
        call.reply().ok();
    }
}
