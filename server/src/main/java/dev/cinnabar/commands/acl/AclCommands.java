package dev.cinnabar.commands.acl;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Secrets;
import dev.cinnabar.commands.User;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.acl.Acl.Account;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.TextFiles;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** ACL. The subcommands that manage users roam, so that they happen one at a time and subscriptions hold still. */
public final class AclCommands {
    private static final String[] ON_ALL_NODES = {"request_policy:all_nodes", "response_policy:all_succeeded"};
    private static final int USUAL_LOG_ENTRIES = 10;
    private static final int USUAL_PASSWORD_BITS = 256;
    private static final int MOST_PASSWORD_BITS = 4096;

    private final Acl acl;
    private final SecureRandom random = new SecureRandom();

    private AclCommands(Workspace workspace) {
        acl = Acl.of(workspace.server());
    }

    public static void declare(Declarations all) {
        Family<AclCommands> family = all.family("server", AclCommands::new);
        family.container("acl").since("6.0.0").summary("Commands about users and what they may do.");
        family.help("acl").since("6.0.0");
        declareQuestions(family);
        declareChanges(family);
    }

    private static void declareQuestions(Family<AclCommands> family) {
        usual(family.add("acl|whoami", 2, AclCommands::whoami)).summary("Returns this connection's user.");
        usual(family.add("acl|cat", -2, AclCommands::cat))
                .syntax("[category]")
                .summary("Lists the categories, or the commands in one.");
        usual(family.add("acl|genpass", -2, AclCommands::genpass))
                .syntax("[bits:int]")
                .summary("Returns a random password, of 256 bits unless told otherwise.");
        admin(family.add("acl|users", 2, AclCommands::users)).summary("Lists the names of the users.");
        admin(family.add("acl|list", 2, AclCommands::list)).summary("Lists the users with their rules.");
        admin(family.add("acl|getuser", 3, AclCommands::getuser))
                .secrets(Secrets.from(2))
                .syntax("username")
                .summary("Describes a user.");
        admin(family.add("acl|dryrun", -4, AclCommands::dryrun))
                .secrets(Secrets.from(4))
                .since("7.0.0")
                .syntax("username command [arg...]")
                .summary("Tells whether a user may send a request, without running it.");
        admin(family.add("acl|log", -2, AclCommands::log))
                .syntax("[count:int | RESET]")
                .summary("Returns or forgets the latest denials.");
    }

    private static void declareChanges(Family<AclCommands> family) {
        admin(family.add("acl|setuser", -3, AclCommands::setuser))
                .secrets(Secrets.from(2))
                .tips(ON_ALL_NODES)
                .syntax("username [rule...]")
                .summary("Applies all of the rules or none to a user, who is made if need be.");
        admin(family.add("acl|deluser", -3, AclCommands::deluser))
                .secrets(Secrets.from(2))
                .tips(ON_ALL_NODES)
                .syntax("username...")
                .summary("Deletes users and closes their connections.");
        admin(family.add("acl|load", 2, AclCommands::load)).summary("Replaces all users with those in the ACL file.");
        admin(family.add("acl|save", 2, AclCommands::save))
                .tips(ON_ALL_NODES)
                .summary("Writes all users to the ACL file.");
    }

    private static Declaration usual(Declaration subcommand) {
        return subcommand.flags(NOSCRIPT, LOADING, STALE).since("6.0.0");
    }

    private static Declaration admin(Declaration subcommand) {
        return usual(subcommand).flags(ADMIN).roaming();
    }

    private void whoami(Call call) {
        call.reply().bulk(call.client().user().name());
    }

    private void cat(Call call) {
        Arguments args = call.args();
        if (!hasOption(args)) {
            strings(call.reply(), Stream.of(Category.values()).map(Vocabulary::nameOf));
            return;
        }
        Category category = Vocabulary.category(Rules.lowerCase(args.text(2)));
        if (category == null) {
            throw new CommandException("ERR Unknown category '" + args.text(2, 128) + "'");
        }
        strings(call.reply(), acl.vocabulary().in(category).stream().map(Command::name));
    }

    private void genpass(Call call) {
        long bits = hasOption(call.args()) ? call.args().integer(2) : USUAL_PASSWORD_BITS;
        if (bits <= 0 || bits > MOST_PASSWORD_BITS) {
            throw new CommandException("ERR ACL GENPASS argument must be the number of bits for the output password, a"
                    + " positive number up to " + MOST_PASSWORD_BITS);
        }
        byte[] bytes = new byte[Math.ceilDiv((int) bits, Byte.SIZE)];
        random.nextBytes(bytes);
        call.reply().bulk(HexFormat.of().formatHex(bytes).substring(0, Math.ceilDiv((int) bits, 4)));
    }

    private void users(Call call) {
        strings(call.reply(), acl.all().stream().map(account -> account.user().name()));
    }

    private void list(Call call) {
        strings(call.reply(), lines(Wording.AS_REDIS));
    }

    private void getuser(Call call) {
        Account account = acl.find(call.args().get(2).toString());
        ReplyWriter reply = call.reply();
        if (account == null) {
            reply.nil();
            return;
        }
        Profile profile = account.profile();
        reply.map(6);
        reply.bulk("flags");
        reply.set(profile.flags().size());
        profile.flags().forEach(reply::bulk);
        reply.bulk("passwords");
        strings(reply, profile.passwords().hashes().stream());
        describe(reply, profile.root());
        reply.bulk("selectors");
        reply.array(profile.furtherSelectors().size());
        for (Selector selector : profile.furtherSelectors()) {
            reply.map(3);
            describe(reply, selector);
        }
    }

    private void dryrun(Call call) {
        Arguments args = call.args();
        Account account = acl.find(args.get(2).toString());
        if (account == null) {
            throw new CommandException("ERR User '" + args.text(2) + "' not found");
        }
        Arguments request = new Arguments();
        args.from(3).forEach(request::add);
        Command command = call.server().commands().find(request);
        if (command == null) {
            throw new CommandException("ERR Command '" + args.text(3) + "' not found");
        }
        if (!command.accepts(request.count())) {
            throw CommandException.wrongArity(command.name());
        }
        String reason = account.warden().explain(command, request);
        if (reason == null) {
            call.reply().ok();
        } else {
            call.reply().bulk(reason);
        }
    }

    private void log(Call call) {
        Arguments args = call.args();
        if (hasOption(args) && args.is(2, "RESET")) {
            acl.log().clear();
            call.reply().ok();
        } else {
            long most = hasOption(args) ? Math.max(0, args.integer(2)) : USUAL_LOG_ENTRIES;
            acl.log().reply(call.reply(), most, call.keys().now());
        }
    }

    private void setuser(Call call) {
        acl.change(call.args().get(2).toString(), call.args().stringsFrom(3));
        acl.closeOutcasts(call.client());
        call.reply().ok();
    }

    private void deluser(Call call) {
        List<String> names = call.args().stringsFrom(2);
        if (names.contains(User.DEFAULT_NAME)) {
            throw new CommandException("ERR The 'default' user cannot be removed");
        }
        int deleted = 0;
        for (String name : names) {
            deleted += acl.delete(name) ? 1 : 0;
        }
        acl.closeOutcasts(call.client());
        call.reply().integer(deleted);
    }

    private void load(Call call) {
        file(call);
        try {
            acl.reload();
        } catch (ConfigException e) {
            throw new CommandException("ERR " + e.getMessage());
        }
        acl.closeOutcasts(call.client());
        call.reply().ok();
    }

    private void save(Call call) {
        try {
            TextFiles.replace(file(call), lines(Wording.FOR_FILE).collect(joining("\n", "", "\n")));
        } catch (IOException e) {
            call.server().log().log(WARNING, new ConfigException("ACL SAVE failed", e).getMessage());
            throw new CommandException(
                    "ERR There was an error trying to save the ACLs. Please check the server logs for more information");
        }
        call.reply().ok();
    }

    private Stream<String> lines(Wording wording) {
        return acl.all().stream().map(account -> AclFile.line(account.user().name(), account.profile(), wording));
    }

    private static Path file(Call call) {
        Path file = call.server().config().file(Settings.ACLFILE);
        if (file == null) {
            throw new CommandException("ERR This Redis instance is not configured to use an ACL file. You may want to"
                    + " specify users via the ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a"
                    + " Redis configuration file set) in order to store users in the Redis configuration.");
        }
        return file;
    }

    /** For the subcommands that take one argument or none. */
    private static boolean hasOption(Arguments args) {
        if (args.count() > 3) {
            throw CommandException.badSubcommand(args, "ACL");
        }
        return args.count() == 3;
    }

    private static void describe(ReplyWriter reply, Selector selector) {
        reply.bulk("commands");
        reply.bulk(String.join(" ", selector.commandRules()));
        reply.bulk("keys");
        reply.bulk(String.join(" ", selector.keyRules(Wording.AS_REDIS)));
        reply.bulk("channels");
        reply.bulk(String.join(" ", selector.channelRules()));
    }

    private static void strings(ReplyWriter reply, Stream<String> texts) {
        List<String> all = texts.toList();
        reply.array(all.size());
        all.forEach(reply::bulk);
    }
}
