package dev.cinnabar.commands;

import java.util.List;
import java.util.Locale;

/** The reply of every HELP subcommand. */
public final class Help {
    private Help() {}

    public static void reply(Call call, String container) {
        List<Command> subcommands = call.server().commands().all().stream()
                .filter(command -> command.name().startsWith(container + "|"))
                .toList();
        call.reply().array(1 + 2L * subcommands.size());
        call.reply().status(upper(container) + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:");
        for (Command subcommand : subcommands) {
            String word = upper(subcommand.name().substring(container.length() + 1));
            call.reply().status((word + " " + subcommand.docs().syntax().replaceAll(":[a-z]+", "")).strip());
            call.reply().status("    " + subcommand.docs().summary());
        }
    }

    private static String upper(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
