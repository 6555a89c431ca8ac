package dev.cinnabar.commands.server;

import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.resp.Arguments;

/** INFO, which prints what the features have declared for each section. It waits for no lock but to count keys by size. */
public final class InfoCommand {
    private InfoCommand() {}

    public static void declare(Declarations all) {
        all.family("server", _ -> new InfoCommand(), Category.DANGEROUS)
                .add("info", -1, InfoCommand::info)
                .flags(LOADING, STALE)
                .tips("nondeterministic_output", "request_policy:all_shards", "response_policy:special")
                .syntax("[section]...")
                .summary("Returns the server's figures, in sections.");
        ServerFigures.declare(all);
        ResourceFigures.declare(all);
        TrafficFigures.declare(all);
        all.info(InfoSection.KEYSIZES, (server, fields) -> KeySizes.of(server).report(fields));
    }

    private void info(Call call) {
        if (isWanted(InfoSection.KEYSIZES, call.args())) {
            KeySizes.of(call.server()).refresh(call.workspace());
        }
        StringBuilder text = new StringBuilder();
        InfoSection.Fields fields = (name, value) ->
                text.append(name).append(':').append(oneLine(value)).append("\r\n");
        for (InfoSection section : InfoSection.values()) {
            if (section.appliesTo(call.server()) && isWanted(section, call.args())) {
                text.append(text.isEmpty() ? "# " : "\r\n# ")
                        .append(section.title())
                        .append("\r\n");
                call.server().commands().infoSources(section).forEach(source -> source.report(call.server(), fields));
            }
        }
        if (call.server().config().isSentinel()) {
            call.reply().bulk(text.toString());
        } else {
            call.reply().verbatim("txt", text.toString());
        }
    }

    /** A file's name could otherwise pose as further fields. */
    private static String oneLine(Object value) {
        return value.toString().replace('\r', ' ').replace('\n', ' ');
    }

    private static boolean isWanted(InfoSection section, Arguments args) {
        boolean byDefault = section.isDefault();
        for (int i = 1; i < args.count(); i++) {
            if (args.is(i, section.name())
                    || args.is(i, "ALL")
                    || args.is(i, "EVERYTHING")
                    || (byDefault && args.is(i, "DEFAULT"))) {
                return true;
            }
        }
        return byDefault && args.count() == 1;
    }

    static String twoDecimals(double value) {
        long hundredths = Math.round(value * 100);
        return hundredths / 100 + (hundredths % 100 < 10 ? ".0" : ".") + hundredths % 100;
    }
}
