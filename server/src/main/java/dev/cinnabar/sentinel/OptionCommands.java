package dev.cinnabar.sentinel;

import static dev.cinnabar.resp.CommandException.require;
import static dev.cinnabar.sentinel.QueryCommands.field;
import static dev.cinnabar.sentinel.SentinelCatalog.add;
import static dev.cinnabar.sentinel.SentinelCatalog.group;
import static dev.cinnabar.sentinel.SentinelCatalog.saveAndReply;
import static dev.cinnabar.sentinel.SentinelCatalog.word;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Secrets;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.sentinel.Option.Kind;
import dev.cinnabar.sentinel.Option.Scope;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The subcommands of SENTINEL that read and change {@link Option}s. A request with one bad value changes nothing. */
final class OptionCommands {
    /** The one setting of the server that SENTINEL CONFIG reaches. */
    private static final String LOGLEVEL = "loglevel";

    private static final String RENAME = "rename-command";

    private OptionCommands() {}

    static void declare(Family<Sentinel> family) {
        add(family, "set", -5, OptionCommands::set)
                .secrets(Secrets.after("AUTH-PASS", 1))
                .syntax("master-name (option value)...")
                .summary("Changes a group's settings.");
        add(family, "config", -4, OptionCommands::config)
                .secrets(Secrets.after("SENTINEL-PASS", 1))
                .since("6.2.0")
                .syntax("<SET (parameter value)... | GET parameter...>")
                .summary("Changes or returns the settings that all groups share.");
        add(family, "debug", -2, OptionCommands::debug)
                .since("7.0.0")
                .syntax("[(parameter value)...]")
                .summary("Returns or changes the sentinel's periods, in milliseconds.");
    }

    private static void set(Sentinel sentinel, Call call) {
        Group group = group(sentinel, call);
        Arguments args = call.args();
        List<Runnable> changes = new ArrayList<>();
        int index = 3;
        while (index < args.count()) {
            if (word(call, index).equalsIgnoreCase(RENAME) && index + 2 < args.count()) {
                changes.add(rename(group, word(call, index + 1), word(call, index + 2)));
                index += 3;
            } else {
                changes.add(change(group, checkedOption(call, index, Scope.GROUP, "SET"), word(call, index + 1)));
                index += 2;
            }
        }
        changes.forEach(Runnable::run);
        saveAndReply(sentinel, call.reply());
    }

    private static Runnable rename(Group group, String from, String to) {
        require(!from.isEmpty() && !to.isEmpty(), "ERR Invalid argument '' for SENTINEL SET 'rename-command'");
        require(
                !Option.hasControlCharacters(from + to),
                "ERR rename-command arguments must not contain control characters");
        return () -> {
            group.rename(from, to);
            announce(group, RENAME, from + " " + to);
        };
    }

    private static Runnable change(Group group, Option option, String value) {
        if (option.kind == Kind.SCRIPT) {
            require(
                    !group.sentinel.options.isOn(Option.DENY_SCRIPTS_RECONFIG),
                    "ERR Reconfiguration of scripts path is denied for security reasons. Check the deny-scripts-reconfig"
                            + " configuration directive in your Sentinel configuration");
            require(value.isEmpty() || group.sentinel.environment.isExecutable(value), "ERR " + option.missingScript());
        }
        return () -> {
            group.options.set(option, value);
            if (option == Option.AUTH_PASS || option == Option.AUTH_USER) {
                group.members().forEach(Member::close);
            }
            announce(group, option.word, option.kind == Kind.SECRET ? "******" : value);
        };
    }

    private static void announce(Group group, String option, String value) {
        group.event(WARNING, "+set", group.primary() + " " + option + " " + value);
    }

    /** The option at the index, which accepts the word after it. */
    private static Option checkedOption(Call call, int index, Scope scope, String subcommand) {
        Arguments args = call.args();
        Option option = Option.find(scope, word(call, index));
        String subject = "for SENTINEL " + subcommand + " '" + args.text(index) + "'";
        if (option == null || index + 1 == args.count()) {
            throw new CommandException("ERR Unknown option or number of arguments " + subject);
        }
        require(
                option.accepts(word(call, index + 1)),
                "ERR Invalid argument '" + args.text(index + 1) + "' " + subject);
        return option;
    }

    private static void debug(Sentinel sentinel, Call call) {
        if (call.args().count() == 2) {
            List<Option> periods = Option.of(Scope.DEBUG);
            call.reply().map(periods.size());
            periods.forEach(
                    period -> field(call.reply(), period.word.toUpperCase(Locale.ROOT), sentinel.period(period)));
            return;
        }
        Map<Option, String> changes = new EnumMap<>(Option.class);
        for (int index = 2; index < call.args().count(); index += 2) {
            changes.put(checkedOption(call, index, Scope.DEBUG, "DEBUG"), word(call, index + 1));
        }
        changes.forEach(sentinel.options::set);
        call.reply().ok();
    }

    private static void config(Sentinel sentinel, Call call) {
        if (call.args().is(2, "GET")) {
            getConfig(sentinel, call);
        } else if (call.args().is(2, "SET") && call.args().count() > 4) {
            setConfig(sentinel, call);
        } else {
            throw new CommandException(
                    "ERR Only SENTINEL CONFIG GET <param> [<param> <param> ...] / SET <param> <value>"
                            + " [<param> <value> ...] are supported.");
        }
    }

    private static void getConfig(Sentinel sentinel, Call call) {
        Map<String, String> all = new LinkedHashMap<>();
        Option.of(Scope.SENTINEL).forEach(option -> all.put(option.word, sentinel.options.text(option)));
        all.putAll(call.server().config().matching(List.of(LOGLEVEL)));
        Map<String, String> found = new LinkedHashMap<>();
        for (int index = 3; index < call.args().count(); index++) {
            Slice pattern = call.args().get(index);
            all.forEach((name, value) -> {
                if (Glob.matches(pattern, Slice.of(name), true)) {
                    found.put(name, value);
                }
            });
        }
        call.reply().map(found.size());
        found.forEach((name, value) -> field(call.reply(), name, value));
    }

    private static void setConfig(Sentinel sentinel, Call call) {
        Arguments args = call.args();
        Map<Option, String> changes = new EnumMap<>(Option.class);
        List<String> ofServer = List.of();
        Set<String> seen = new HashSet<>();
        for (int index = 3; index < args.count(); index += 2) {
            String name = args.text(index);
            Option option = Option.find(Scope.SENTINEL, name);
            require(
                    option != null || name.equalsIgnoreCase(LOGLEVEL),
                    "ERR Invalid argument '" + name + "' to SENTINEL CONFIG SET");
            require(
                    seen.add(name.toLowerCase(Locale.ROOT)),
                    "ERR Duplicate argument '" + name + "' to SENTINEL CONFIG SET");
            require(index + 1 < args.count(), "ERR Missing argument '" + name + "' value");
            String value = word(call, index + 1);
            if (option == null) {
                ofServer = List.of(name, value);
                continue;
            }
            require(
                    option.kind != Kind.HOST || !Option.hasControlCharacters(value),
                    "ERR '" + option.word + "' must not contain control characters");
            require(option.accepts(value), invalidValue(name, value));
            changes.put(option, value);
        }
        change(call.server().config(), ofServer);
        changes.forEach(sentinel.options::set);
        if (changes.containsKey(Option.SENTINEL_USER) || changes.containsKey(Option.SENTINEL_PASS)) {
            sentinel.peerLinks.reconnect();
        }
        saveAndReply(sentinel, call.reply());
    }

    private static void change(Config config, List<String> nameAndValue) {
        try {
            if (!nameAndValue.isEmpty()) {
                config.change(nameAndValue, false);
            }
        } catch (ConfigException e) {
            throw new CommandException(invalidValue(nameAndValue.getFirst(), nameAndValue.getLast()));
        }
    }

    private static String invalidValue(String name, String value) {
        return "ERR Invalid value '" + value + "' to SENTINEL CONFIG SET '" + name + "'";
    }
}
