package dev.cinnabar.persistence;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.ALLOW_BUSY;
import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_ASYNC_LOADING;
import static dev.cinnabar.commands.CommandFlag.NO_MULTI;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.DebugSubcommand;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Link;
import dev.cinnabar.commands.Wait;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The commands that save a snapshot, on request or on the way out. */
public final class SaveCommands {
    private static final String SHUTDOWN_FAILED = "ERR Errors trying to SHUTDOWN. Check logs.";

    private final Saves saves;
    private final Snapshots snapshots;
    private final Shutdown shutdown;

    private SaveCommands(Workspace workspace) {
        saves = Saves.of(workspace.server());
        snapshots = Snapshots.of(workspace.server());
        shutdown = Shutdown.of(workspace.server());
    }

    public static void declare(Declarations all) {
        all.debug(new DebugSubcommand(
                "RELOAD",
                2,
                Integer.MAX_VALUE,
                "[NOSAVE] [NOFLUSH] [MERGE]",
                "Saves the snapshot and loads it again.",
                Reload::run));
        Family<SaveCommands> family = all.family("server", SaveCommands::new);
        family.add("save", 1, SaveCommands::save)
                .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI)
                .roaming()
                .summary("Saves a snapshot, and answers when it is on disk. Other clients are served meanwhile.");
        family.add("bgsave", -1, SaveCommands::bgsave)
                .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING)
                .roaming()
                .syntax("[SCHEDULE]")
                .summary("Starts saving a snapshot.");
        family.add("lastsave", 1, (self, call) -> call.reply().integer(self.saves.lastSaveSeconds()))
                .flags(LOADING, STALE, FAST)
                .categories(Category.ADMIN, Category.DANGEROUS)
                .tips("nondeterministic_output")
                .summary("Returns the Unix time of the last successful save, or of the start.");
        family.add("shutdown", -1, SaveCommands::shutdown)
                .flags(ADMIN, NOSCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY)
                .roaming()
                .lockFreeWhenBusy()
                .syntax("[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]")
                .summary("Stops the server, after a snapshot if there are save points.");
        all.info(InfoSection.PERSISTENCE, (server, fields) -> {
            Loading.of(server).reportState(fields);
            Saves.of(server).report(fields);
            Loading.of(server).reportLastLoad(fields);
        });
    }

    /** The last step of FLUSHALL. If no log records the flush, it is acknowledged only once the snapshot does. */
    public static void afterFlushAll(Call call) {
        CompletableFuture<?> saved = Saves.of(call.server()).afterFlushAll(call.workspace());
        if (saved != null
                && !call.server().writeLog().file().takesEffects()
                && !call.client().isReplaying()) {
            call.client().link().holdRepliesUntil(saved);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void save(Call call) {
        refuseIfSaving();
        Link link = call.client().link();
        Workspace workspace = call.workspace();
        link.suspend();
        saves.save(workspace)
                .thenAccept(failure -> workspace.loop().execute(() -> {
                    ReplyWriter reply = workspace.newReplyWriter();
                    if (failure == null) {
                        reply.ok();
                    } else {
                        reply.error("ERR Failed saving the DB: " + ByteText.encode(failure));
                    }
                    link.resume(reply.take());
                }));
    }

    private void bgsave(Call call) {
        boolean schedule = call.args().is(1, "SCHEDULE");
        if (call.args().count() > (schedule ? 2 : 1)) {
            throw CommandException.syntax();
        }
        refuseIfSaving();
        if (!call.mayWait() || (schedule && snapshots.isBusy())) {
            saves.saveInBackground(snapshots::take);
            call.reply().status("Background saving scheduled");
        } else if (snapshots.isBusy()) {
            throw new CommandException("ERR Another child process is active (AOF?): can't BGSAVE right now. Use BGSAVE"
                    + " SCHEDULE in order to schedule a BGSAVE whenever possible.");
        } else {
            saves.saveInBackground(snapshot -> snapshots.take(snapshot, call.workspace()));
            call.reply().status("Background saving started");
        }
    }

    private void refuseIfSaving() {
        if (saves.isSavingInBackground()) {
            throw new CommandException("ERR Background save already in progress");
        }
    }

    private void shutdown(Call call) {
        Set<String> options = IntStream.range(1, call.args().count())
                .mapToObj(i -> call.args().text(i).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (options.equals(Set.of("abort"))) {
            if (!shutdown.abort()) {
                throw new CommandException("ERR No shutdown in progress.");
            }
            call.reply().ok();
            return;
        }
        if (!Set.of("nosave", "save", "now", "force").containsAll(options)
                || options.containsAll(Set.of("nosave", "save"))) {
            throw CommandException.syntax();
        }
        if (call.isRetry()) {
            throw new CommandException(SHUTDOWN_FAILED);
        }
        String busyError = call.server().busyError();
        if (busyError != null && !options.contains("nosave")) {
            throw new CommandException(busyError);
        }
        call.server().log().log(WARNING, "User requested shutdown...");
        if (busyError != null) {
            call.server().lifetime().stop();
        } else if (call.mayWait() && shutdown.defer(call.workspace(), options)) {
            call.await(Wait.until(() -> !shutdown.isRequested(), Wait.FOR_EVER, reply -> reply.error(SHUTDOWN_FAILED)));
            return;
        } else if (!shutdown.attempt(call.workspace(), options)) {
            throw new CommandException(SHUTDOWN_FAILED);
        }
        call.client().link().closeAfterReply();
    }
}
