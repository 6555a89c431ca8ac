package dev.cinnabar.config;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.config.Setting.Mark;
import dev.cinnabar.config.Setting.Meaningless;
import dev.cinnabar.config.Setting.NotBuilt;
import dev.cinnabar.config.Setting.Working;
import dev.cinnabar.testing.GeneratedDocs;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    @SuppressWarnings("InlineFormatString") // Inline, the page would bury the code.
    private static final String PAGE = """
            # Settings

            <!-- Generated from the declarations by SettingsPageTest. -->

            Cinnabar knows every setting of Redis 8.8. Each one [works](#settings-that-work), has
            [no meaning here](#settings-with-no-meaning-here), or belongs to a feature that is
            [not supported](#settings-of-missing-features).

            ```sh
            bin/cinnabar server redis.conf --port 7000 --loglevel verbose
            ```

            The file is read first, then standard input if `-` is given, then the options. The last value wins. An unknown
            name or a bad value stops the start, with the file, the line and the cause.

            - A line is a name and its values, in any letter case. A line that starts with `#` is a comment.
            - Double quotes take `\\n`, `\\t` and `\\xHH`; single quotes take text as it is. Save files as UTF-8.
            - Sizes take `k`, `m` and `g` (powers of 1000) or `kb`, `mb` and `gb` (powers of 1024).
            - `include FILE` reads another file in place, and takes `*`, `?` and `[...]`. Relative names start from `dir` as it
              stands at that line. The limits are %d levels, %d files and %d MB in all.
            - `rename-command OLD NEW` renames a command; an empty new name removes it.
            - `CONFIG SET` changes all the settings that it is given, or none.
            - `CONFIG REWRITE` replaces the file atomically. It keeps comments and includes, and edits only `dir` and the lines
              that no longer hold.

            *Immutable* settings are set only at the start. *Protected* ones change at run time only as
            `enable-protected-configs` allows. *Sensitive* values are never logged. *Hidden* ones match no pattern in `CONFIG GET`.

            Two defaults differ from Redis's: `io-threads` is the number of cores, and `appendonly` is `yes`. Four settings are
            Cinnabar's own: `metrics-port`, `metrics-bind`, `repl-spill-limit` and `script-max-memory`.
            [Some of Valkey's names](migration.md#valkey) are understood too.

            ## Settings that work

            | Setting | Values | Default | Meaning |
            |---|---|---|---|
            %s
            ## Settings with no meaning here

            Any valid value is accepted and shown by `CONFIG GET`, and changes nothing.

            | Settings | Why |
            |---|---|
            %s
            ## Settings of missing features

            These accept only the values shown, the first of which is the default. The directive `loadmodule` is refused too.
            %s""";

    @Test
    void thePageIsCurrent() throws IOException {
        var working = new StringBuilder();
        for (Setting<?> setting : Settings.ALL) {
            if (setting.support() instanceof Working(String summary)) {
                working.append("| %s | %s | %s | %s |\n"
                        .formatted(title(setting), setting.type().describe(), shownDefault(setting), summary));
            }
        }
        var meaningless = new StringBuilder();
        grouped(Meaningless.class, Meaningless::reason)
                .forEach((reason, settings) -> meaningless.append("| %s | %s |\n"
                        .formatted(
                                settings.stream().map(SettingsPageTest::title).collect(joining(", ")), reason)));
        var notBuilt = new StringBuilder();
        grouped(NotBuilt.class, NotBuilt::feature).forEach((feature, settings) -> {
            notBuilt.append("\n### %s\n\n| Setting | Accepted |\n|---|---|\n".formatted(feature));
            settings.forEach(setting -> notBuilt.append("| %s | %s |\n".formatted(title(setting), accepted(setting))));
        });
        GeneratedDocs.assertCurrent(
                "settings.md",
                PAGE.formatted(
                        ConfigLoader.MAX_INCLUDE_DEPTH,
                        ConfigLoader.MAX_INCLUDES,
                        ConfigLoader.MAX_TOTAL_BYTES >> 20,
                        working,
                        meaningless,
                        notBuilt));
    }

    private static <S> Map<String, List<Setting<?>>> grouped(Class<S> kind, Function<S, String> key) {
        return Settings.ALL.stream()
                .filter(setting -> kind.isInstance(setting.support()))
                .collect(groupingBy(
                        setting -> key.apply(kind.cast(setting.support())), LinkedHashMap::new, Collectors.toList()));
    }

    private static String title(Setting<?> setting) {
        String notes = Stream.concat(
                        setting.names().stream().skip(1).map(alias -> "also " + code(alias)),
                        Arrays.stream(Mark.values()).filter(setting::is).map(mark -> Types.lowerCase(mark.name())))
                .collect(joining(", "));
        return code(setting.name()) + (notes.isEmpty() ? "" : " (" + notes + ")");
    }

    private static String shownDefault(Setting<?> setting) {
        return switch (setting.name()) {
            case "dir" -> "the working directory";
            case "io-threads" -> "the cores available";
            default -> code(Config.defaults().format(setting));
        };
    }

    private static String accepted(Setting<?> setting) {
        return shownDefault(setting)
                + ((NotBuilt) setting.support())
                        .alsoAccepted().stream()
                                .map(value -> ", " + code(value))
                                .collect(joining());
    }

    private static String code(String text) {
        return "`" + (text.isEmpty() ? "\"\"" : text) + "`";
    }
}
