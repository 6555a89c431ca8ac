package dev.cinnabar.persistence;

import static dev.cinnabar.rdb.RdbException.require;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Versions;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.persistence.values.ValueReader;
import dev.cinnabar.persistence.values.ValueWriter;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import dev.cinnabar.rdb.SnapshotWriter;
import dev.cinnabar.rdb.ValueSkipper;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.scripting.Scripting;
import dev.cinnabar.structures.Budget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * DEBUG RELOAD: writes all data to a temporary snapshot and loads it again, holding every lock throughout. The file is
 * surveyed before anything is flushed, so one that would not load changes nothing.
 */
public final class Reload {
    /** What NOSAVE loads. */
    private static final String SNAPSHOT = "dump.rdb";

    private static final int UNITS_BETWEEN_FLUSHES = 1024;

    private final Server server;
    private final Keyspace keys;
    private final Databases databases;
    private final Tools tools;
    private final Scratch name = new Scratch();
    private final Budget budget = new Budget();
    private boolean saving = true;
    private boolean flushing = true;
    private boolean merging;

    private Reload(Call call) {
        server = call.server();
        keys = call.keys();
        databases = new Databases(keys);
        tools = Tools.of(call.workspace());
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

    public static void run(Call call) {
        Reload reload = new Reload(call);
        call.keys().guard().requireAll();
        try (FileChannel file = reload.open()) {
            reload.reloadThrough(file);
        } catch (IOException | UncheckedIOException | CommandException problem) {
            call.server().log().log(System.Logger.Level.WARNING, "DEBUG RELOAD failed: " + problem);
            throw new CommandException("ERR Error trying to load the RDB dump, check server logs.");
        }
        call.reply().ok();
    }

    private FileChannel open() throws IOException {
        Path directory = server.config().get(Settings.DIR);
        return saving
                ? FileChannel.open(
                        Files.createTempFile(directory, "reload-", ".rdb"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE)
                : FileChannel.open(directory.resolve(SNAPSHOT));
    }

    private void reloadThrough(FileChannel file) throws IOException {
        if (saving) {
            save(new SnapshotWriter(file, server.config().get(Settings.RDBCOMPRESSION)));
        }
        Runnable installLibraries;
        try (Survey survey = new Survey(tools, (key, _) -> checkRoomFor(key))) {
            read(file, survey);
            installLibraries = Scripting.of(server).prepareLibraries(survey.libraries(), !flushing, merging);
        }
        if (flushing) {
            for (int database = 0; database < server.store().databaseCount(); database++) {
                databases.flush(database);
            }
            keys.garbage().collect(Budget.unlimited());
        }
        installLibraries.run();
        ValueReader values = new ValueReader(tools);
        read(file, (key, value) -> load(key, value, values));
    }

    private void save(SnapshotWriter file) throws IOException {
        file.field("redis-ver", Versions.REDIS);
        file.field("cinnabar-ver", Versions.CINNABAR);
        file.field("ctime", Long.toString(keys.now() / 1000));
        Scripting.of(server).librarySources().forEach(file::library);
        ValueWriter values = new ValueWriter(tools);
        for (int database = 0; database < server.store().databaseCount(); database++) {
            Store.Census census = server.store().census(database);
            if (census.keys() > 0) {
                file.sizes(database, census.keys(), census.keysWithDeadline());
                keys.select(database);
                databases.forEach(entry -> save(entry, values, file));
            }
        }
        file.finish();
    }

    private void save(Entry entry, ValueWriter values, SnapshotWriter file) {
        long deadline = entry.deadline() == Entry.NO_DEADLINE ? SavedKey.NONE : entry.deadline();
        RdbWriter output = file.key(new SavedKey(
                keys.database(), entry.key(name), values.begin(entry), deadline, SavedKey.NONE, SavedKey.NONE));
        try {
            for (boolean done = false; !done; file.flushIfFull()) {
                done = values.write(entry, output, budget.refill(UNITS_BETWEEN_FLUSHES));
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private static void read(FileChannel file, SnapshotReader.Visitor visitor) throws IOException {
        new SnapshotReader(Channels.newInputStream(file.position(0)), file.size()).readAll(visitor);
    }

    private void checkRoomFor(SavedKey key) throws RdbException {
        require(key.database() < server.store().databaseCount(), "the server has fewer databases");
        if (!flushing && !merging) {
            Entry present = keys.peek(key.database(), key.name());
            require(present == null || present.isDead(keys.now()), "it exists already");
        }
    }

    private void load(SavedKey key, RdbReader value, ValueReader values) throws IOException {
        if (key.isDead(keys.now())) {
            ValueSkipper.skip(key.encoding(), value);
            return;
        }
        values.read(key.encoding(), value);
        keys.select(key.database());
        long deadline = key.deadline() == SavedKey.NONE ? Entry.NO_DEADLINE : key.deadline();
        Entry entry = values.store(keys, key.name(), keys.write(key.name()), deadline);
        keys.usage().restore(entry, key.idleSeconds(), key.frequency());
        if (!flushing) {
            keys.modified(key.name());
        }
    }
}
