package dev.cinnabar.persistence.aof;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.Waiting;
import dev.cinnabar.persistence.loading.DeadKeys;
import dev.cinnabar.persistence.loading.Loading;
import dev.cinnabar.persistence.loading.Manner;
import dev.cinnabar.rdb.RdbException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Loads the parts of an append-only file into an empty server. It changes no file until it is asked to repair. */
final class AofLoader {
    private final Server server;
    private final Loading loading;
    private final Vocabulary vocabulary;
    private final List<Path> paths;
    private final @Nullable Workspace commandWorkspace;
    private long doneBytes;
    private @Nullable Verdict tail;

    /** @param commandWorkspace that of the roaming command that loads, or null on the loading thread */
    AofLoader(Server server, List<Path> paths, @Nullable Workspace commandWorkspace) {
        this.server = server;
        this.paths = paths;
        this.commandWorkspace = commandWorkspace;
        loading = Loading.of(server);
        vocabulary = new Vocabulary(server.commands());
    }

    void load() throws IOException {
        long start = System.nanoTime();
        for (int index = 0; index < paths.size(); index++) {
            try (DiskFile file = server.disk().openToRead(paths.get(index))) {
                load(paths.get(index), file, index == paths.size() - 1);
                doneBytes += file.size();
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        server.log().log(INFO, String.format(Locale.ROOT, "DB loaded from append only file: %.3f seconds", seconds));
    }

    /** How much of the last file was not loaded. */
    long tailBytes() {
        return tail == null ? 0 : tail.unsoundBytes();
    }

    /** Moves what was not loaded to a file of its own, so that new writes follow the last whole one. */
    void setTailAside() throws IOException {
        if (tail != null) {
            Path path = paths.getLast();
            Path aside = FileBytes.cut(server.disk(), path, tail.soundBytes(), tail.soundBytes(), ".tail");
            server.log().log(
                    WARNING,
                    tail.describe(path) + ". All before offset " + tail.soundBytes() + " is loaded; the last "
                            + tail.unsoundBytes() + " bytes are set aside in " + aside);
        }
    }

    private void load(Path path, DiskFile file, boolean last) throws IOException {
        long from = Standing.startsWithSnapshot(file) ? loadSnapshot(path, file) : 0;
        Verdict verdict = Verifier.verify(file, from, vocabulary);
        if (!verdict.isSound()) {
            if (!last || !isTolerated(verdict)) {
                throw new AofException(verdict.describe(path) + ". "
                        + (last
                                ? "'cinnabar check --fix' cuts it there, after keeping a copy"
                                : "Later files build on it, so restore it from a backup"));
            }
            tail = verdict;
        }
        CommandReader reader = new CommandReader(file, from, verdict.soundBytes());
        Replay replay = new Replay(path, reader, vocabulary);
        for (boolean more = from < verdict.soundBytes(); more; more = step(replay)) {
            loading.progress(doneBytes + reader.offset());
        }
    }

    private boolean isTolerated(Verdict verdict) {
        return switch (verdict.flaw()) {
            case CUT -> server.config().get(Settings.AOF.loadTruncated);
            case MALFORMED -> verdict.unsoundBytes() <= server.config().get(Settings.AOF.corruptTailMaxSize);
            case NONE, FOREIGN -> false;
        };
    }

    /** Dead keys stay, as the commands that follow may have met them alive. */
    private long loadSnapshot(Path path, DiskFile file) throws IOException {
        InputStream input = Channels.newInputStream(file);
        try {
            if (commandWorkspace != null) {
                return loading.loadHere(commandWorkspace, input, file.size(), Manner.afresh(DeadKeys.KEEP))
                        .bytes();
            }
            return (Layout.isSnapshotOnly(path)
                            ? loading.load(path, file, DeadKeys.KEEP)
                            : loading.load(input, file.size(), DeadKeys.KEEP))
                    .bytes();
        } catch (RdbException problem) {
            throw new AofException(path + ": " + problem.getMessage(), problem);
        }
    }

    private boolean step(Replay replay) throws IOException {
        return commandWorkspace == null ? Waiting.onLoop(server, replay::step) : replay.step(commandWorkspace);
    }
}
