package dev.cinnabar.persistence;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.loading.Manner;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.scripting.Scripting;
import dev.cinnabar.structures.Budget;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;

/**
 * DEBUG RELOAD: saves the snapshot and loads it again, holding every lock throughout. A file that might not load is
 * surveyed before anything is flushed, so that it changes nothing.
 */
final class Reload {
    private final Workspace workspace;
    private final Server server;
    private final Keyspace keys;
    private final Saves saves;
    private boolean saving = true;
    private boolean flushing = true;
    private boolean merging;

    private Reload(Call call) {
        workspace = call.workspace();
        server = call.server();
        keys = call.keys();
        saves = Saves.of(server);
        for (int index = 2; index < call.args().count(); index++) {
            if (call.args().is(index, "NOSAVE")) {
                saving = false;
            } else if (call.args().is(index, "NOFLUSH")) {
                flushing = false;
            } else if (call.args().is(index, "MERGE")) {
                merging = true;
            } else {
                throw new CommandException("ERR DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.");
            }
        }
    }

    static void run(Call call) {
        Reload reload = new Reload(call);
        call.keys().guard().requireAll();
        try {
            reload.reload();
        } catch (IOException | CommandException problem) {
            call.server().log().log(System.Logger.Level.WARNING, "DEBUG RELOAD failed: " + problem);
            throw new CommandException("ERR Error trying to load the RDB dump, check server logs.");
        }
        call.reply().ok();
    }

    private void reload() throws IOException {
        if (server.store().isLoading() || !server.config().keepsFiles()) {
            throw new IOException("the server is loading, or has no directory");
        }
        if (saving) {
            saves.saveBlocking(workspace);
        }
        try (DiskFile file = server.disk().openToRead(saves.file())) {
            if (!saving || !flushing) {
                survey(Channels.newInputStream(file), file.size());
            }
            if (flushing) {
                new Databases(keys).unload();
                keys.garbage().collect(Budget.unlimited());
            }
            // A dead key must not go unless those who follow the log are told.
            boolean followed = server.writeLog().isOn() || server.store().isReplica();
            Manner manner = new Manner(followed ? DeadKeys.KEEP : DeadKeys.DROP, !flushing, merging);
            Loading.of(server).loadHere(workspace, Channels.newInputStream(file.position(0)), file.size(), manner);
        }
    }

    private void survey(InputStream input, long size) throws IOException {
        try (Survey survey = new Survey(Tools.of(workspace), (key, _) -> checkRoomFor(key))) {
            new SnapshotReader(input, size, server.config().get(Settings.SNAPSHOTS.checksum)).readAll(survey);
            Scripting.of(server).prepareLibraries(survey.libraries(), !flushing, merging);
        }
    }

    private void checkRoomFor(SavedKey key) throws RdbException {
        require(key.database() < server.store().databaseCount(), "the server has fewer databases");
        if (!flushing && !merging) {
            Entry present = keys.peek(key.database(), key.name());
            require(present == null || present.isDead(keys.now()), "it exists already");
        }
    }
}
