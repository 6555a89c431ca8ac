package dev.cinnabar.persistence.aof;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.LoadAhead;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ProtocolException;
import dev.cinnabar.resp.ReplyWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the commands of one file that a {@link Verifier} has passed, in batches whose keys are loaded ahead. No client is
 * served meanwhile, so MULTI and EXEC have nothing to do.
 */
final class Replay {
    private static final int BATCH = 64;
    private static final int BATCHES_PER_STEP = 64;
    private static final int MOST_LOGGED_ERRORS = 10;

    /** These fail under other settings than they first ran with, and going on would lose or misplace data. */
    private static final Set<String> MUST_SUCCEED =
            Set.of("select", "move", "copy", "swapdb", "function|load", "function|restore");

    private static final class Request {
        final Arguments words = new Arguments();
        long offset;
        int firstLookup;

        @Nullable
        Command command;
    }

    private final Path path;
    private final CommandReader reader;
    private final Vocabulary vocabulary;
    private final Client client = new Client(0, new NoLink(), 0, true);
    private final ReplyWriter reply = new ReplyWriter(error -> lastError = error);
    private final Request[] batch = new Request[BATCH];
    private final IntConsumer keyLoader = this::loadKey;
    private @Nullable LoadAhead loadAhead;
    private int size;
    private @Nullable String lastError;
    private long errors;

    Replay(Path path, CommandReader reader, Vocabulary vocabulary) {
        this.path = path;
        this.reader = reader;
        this.vocabulary = vocabulary;
        Arrays.setAll(batch, _ -> new Request());
        client.setReplaying(true);
    }

    /** Replays for a millisecond or so, with the token. Returns false at the end. */
    boolean step(Workspace workspace) throws IOException {
        workspace.keys().guard().requireAll();
        LoadAhead lookups = workspace.keys().loadAhead();
        loadAhead = lookups;
        Call call = new Call(workspace, client, batch[0].words, reply);
        try {
            for (int round = 0; round < BATCHES_PER_STEP; round++) {
                lookups.clear();
                if (!fill(lookups)) {
                    return false;
                }
                lookups.run();
                for (int index = 0; index < size; index++) {
                    lookups.expect(batch[index].firstLookup);
                    run(batch[index], call);
                }
            }
            return true;
        } catch (ProtocolException changed) {
            throw new AofException(path + " changed while it was being loaded", changed);
        } finally {
            lookups.clear();
        }
    }

    private boolean fill(LoadAhead lookups) throws IOException, ProtocolException {
        for (size = 0; size < BATCH; size++) {
            Request request = batch[size];
            request.offset = reader.offset();
            if (size == 0 ? !reader.next(request.words) : !reader.nextAtHand(request.words)) {
                break;
            }
            request.firstLookup = lookups.size();
            request.command = vocabulary.find(request.words);
            requireNonNull(request.command).forEachKeyIndex(request.words, keyLoader);
        }
        return size > 0;
    }

    private void loadKey(int index) {
        Request request = batch[size];
        requireNonNull(loadAhead).add(client.database(), request.words.get(index));
        requireNonNull(request.command).describePlace(request.words, loadAhead);
    }

    private void run(Request request, Call call) throws AofException {
        if (request.words.is(0, "MULTI") || request.words.is(0, "EXEC")) {
            return;
        }
        Command command = requireNonNull(request.command);
        call.workspace().startRequest();
        call.workspace().runner().run(command, call.pointAt(client, request.words, reply));
        reply.reset();
        if (lastError != null) {
            String error = lastError;
            lastError = null;
            failed(request, command, error, call.server().log());
        }
    }

    /** Redis goes on after any error, and old files hold scripts that failed. */
    private void failed(Request request, Command command, String error, System.Logger log) throws AofException {
        String problem = "'" + command.name() + "' at offset " + request.offset + " of " + path + " failed: " + error;
        if (MUST_SUCCEED.contains(command.name()) || error.startsWith("OOM")) {
            throw new AofException(problem);
        }
        if (++errors <= MOST_LOGGED_ERRORS) {
            log.log(WARNING, problem + (errors == MOST_LOGGED_ERRORS ? ". Further errors are not logged" : ""));
        }
    }
}
