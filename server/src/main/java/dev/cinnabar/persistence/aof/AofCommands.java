package dev.cinnabar.persistence.aof;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.NO_ASYNC_LOADING;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.DebugSubcommand;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.log.Feed;
import dev.cinnabar.persistence.Saves;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.scripting.Scripting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** BGREWRITEAOF, DEBUG LOADAOF, and the fields of INFO. */
public final class AofCommands {
    private final AppendOnly appendOnly;

    private AofCommands(Workspace workspace) {
        appendOnly = AppendOnly.of(workspace.server());
    }

    public static void declare(Declarations all) {
        all.debug(new DebugSubcommand(
                "LOADAOF", 2, 2, "", "Replaces all data with that of the append-only file.", AofCommands::reload));
        all.family("server", AofCommands::new)
                .add("bgrewriteaof", 1, AofCommands::rewrite)
                .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING)
                .roaming()
                .summary("Replaces the append-only file with a short one that gives the same data.");
        all.info(
                InfoSection.PERSISTENCE,
                (server, fields) -> AppendOnly.of(server).report(fields));
        all.info(
                InfoSection.MEMORY,
                (server, fields) ->
                        fields.put("mem_aof_buffer", AppendOnly.of(server).backlogBytes()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // INFO and the log tell how it went.
    private void rewrite(Call call) {
        Rewriter rewriter = appendOnly.rewriter();
        if (rewriter.isInProgress()) {
            throw new CommandException("ERR Background append only file rewriting already in progress");
        }
        try {
            appendOnly.claim();
        } catch (IOException problem) {
            call.server().log().log(WARNING, "Cannot rewrite the append only file: " + ConfigException.reason(problem));
            throw new CommandException("ERR Can't execute an AOF background rewriting. Please check the server logs for"
                    + " more information.");
        }
        if (!rewriter.isScheduled()) {
            rewriter.request();
        }
        boolean later = rewriter.isScheduled() || !call.mayWait();
        call.reply().status("Background append only file rewriting " + (later ? "scheduled" : "started"));
    }

    /** Replaces all data with what the files hold, whether or not they are being written. */
    private static void reload(Call call) {
        if (!call.mayWait() || call.server().store().isLoading()) {
            throw new CommandException("ERR DEBUG LOADAOF is not allowed in a transaction or while loading");
        }
        Server server = call.server();
        call.keys().guard().requireAll();
        server.writeLog().drain();
        List<Feed> muted = Stream.of(server.writeLog().file(), server.writeLog().replicas())
                .filter(Feed::takesEffects)
                .toList();
        muted.forEach(feed -> feed.setTakesEffects(false));
        try {
            AppendOnly.of(server).claim().whileUnchanged(paths -> load(call.workspace(), paths));
        } catch (IOException problem) {
            server.log().log(WARNING, "DEBUG LOADAOF failed: " + ConfigException.reason(problem));
            throw new CommandException("ERR Error trying to load the AOF files, check server logs.");
        } finally {
            call.workspace().effects().omitCommand();
            muted.forEach(feed -> feed.setTakesEffects(true));
        }
        Saves.of(server).forgetChanges();
        call.reply().ok();
    }

    private static void load(Workspace workspace, List<Path> paths) throws IOException {
        Server server = workspace.server();
        Loading loading = Loading.of(server);
        loading.begin(FileBytes.size(server.disk(), paths));
        try {
            new Databases(workspace.keys()).unload();
            Scripting.of(server).prepareLibraries(List.of(), false, false).run();
            new AofLoader(server, paths, workspace).load();
        } finally {
            loading.end();
        }
    }
}
