package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.ToolException;
import java.util.ArrayList;
import java.util.List;

/** The options of {@code redis-cli} that this client lacks, and what to do instead. */
final class Omissions {
    private record Omission(String advice, List<Flag> flags) {}

    private static final List<Omission> ALL = List.of(
            omit(
                    "use 'cinnabar top'",
                    "--stat",
                    "--bigkeys",
                    "--memkeys",
                    "--memkeys-samples <n>",
                    "--keystats",
                    "--keystats-samples <n>",
                    "--hotkeys",
                    "--cursor <n>",
                    "--top <n>"),
            omit("use 'cinnabar top' or 'cinnabar bench --rate'", "--latency", "--latency-history", "--latency-dist"),
            omit("use 'cinnabar bench'", "--lru-test <n>", "--intrinsic-latency <n>"),
            omit("run BGSAVE and copy the file", "--rdb <file>", "--functions-rdb <file>"),
            omit("use MONITOR", "--replica", "--slave"),
            omit("give the address to -h", "-4", "-6"),
            omit("Cinnabar has no Lua debugger", "--ldb", "--ldb-sync-mode"),
            omit(
                    "Cinnabar has no vector sets",
                    "--vset-recall <key>",
                    "--vset-recall-count <n>",
                    "--vset-recall-ef <n>",
                    "--vset-recall-ele <n>"),
            omit("leave it out", "--verbose"));

    private Omissions() {}

    static List<Flag> flags() {
        List<Flag> flags = new ArrayList<>();
        for (Omission omission : ALL) {
            flags.addAll(omission.flags);
        }
        return flags;
    }

    static void refuseAny(Flags given) {
        for (Omission omission : ALL) {
            Flag flag = given.lastOf(omission.flags);
            if (flag != null) {
                throw new ToolException("redis-cli's " + flag + " is not supported; " + omission.advice);
            }
        }
    }

    private static Omission omit(String advice, String... usages) {
        List<Flag> flags = new ArrayList<>();
        for (String usage : usages) {
            flags.add(new Flag(usage, ""));
        }
        return new Omission(advice, flags);
    }
}
