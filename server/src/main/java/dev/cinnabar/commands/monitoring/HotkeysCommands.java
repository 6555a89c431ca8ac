package dev.cinnabar.commands.monitoring;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.resp.CommandException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** HOTKEYS. All loops share one instance, which the roaming token guards. */
final class HotkeysCommands {
    private volatile @Nullable HotkeysSession session;
    private @Nullable Future<?> timer;

    private HotkeysCommands() {}

    static void declare(Declarations all) {
        Family<HotkeysCommands> family = all.family("server", workspace -> of(workspace.server()));
        family.container("hotkeys").since("8.6.0").summary("Commands that find the busiest keys.");
        family.help("hotkeys").since("8.6.1");
        usual(family.add("hotkeys|start", -2, HotkeysCommands::start))
                .syntax("METRICS count:int [CPU] [NET] [COUNT k:int] [DURATION seconds:int] [SAMPLE ratio:int]"
                        + " [SLOTS count:int slot:int...]")
                .summary("Starts to rank keys by the time or the bytes of their commands.");
        usual(family.add("hotkeys|stop", 2, HotkeysCommands::stop)).summary("Stops ranking, and keeps the result.");
        usual(family.add("hotkeys|get", 2, HotkeysCommands::get))
                .tips("nondeterministic_output", "request_policy:special", "response_policy:special")
                .summary("Returns the result so far.");
        usual(family.add("hotkeys|reset", 2, HotkeysCommands::reset)).summary("Forgets the result.");
        all.info(InfoSection.HOTKEYS, (server, fields) -> {
            HotkeysSession latest = of(server).session;
            if (latest != null) {
                latest.report(fields);
            }
        });
    }

    private static HotkeysCommands of(Server server) {
        return server.feature(HotkeysCommands.class, _ -> new HotkeysCommands());
    }

    private static Declaration usual(Declaration subcommand) {
        return subcommand
                .flags(ADMIN, NOSCRIPT)
                .roaming()
                .tips("request_policy:special")
                .since("8.6.0");
    }

    private void start(Call call) {
        if (session != null && session.isActive()) {
            throw new CommandException("ERR hotkey tracking session already in progress");
        }
        HotkeysRequest request = HotkeysRequest.parse(call.args(), call.server().isCluster());
        HotkeysSession started = new HotkeysSession(call.server(), request);
        session = started;
        Timing.of(call.server()).add(started);
        if (request.seconds() > 0) {
            timer = call.workspace().loop().roamAfter(SECONDS.toMillis(request.seconds()), started::stop);
        }
        call.reply().ok();
    }

    private void stop(Call call) {
        if (session == null || !session.isActive()) {
            call.reply().nil();
            return;
        }
        session.stop();
        if (timer != null) {
            timer.cancel(false);
        }
        call.reply().ok();
    }

    private void get(Call call) {
        if (session == null) {
            call.reply().nil();
        } else {
            session.report(call.reply());
        }
    }

    private void reset(Call call) {
        if (session != null && session.isActive()) {
            throw new CommandException("ERR hotkey tracking session in progress, stop tracking first");
        }
        session = null;
        call.reply().ok();
    }
}
