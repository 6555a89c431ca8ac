package dev.cinnabar.engine;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandListener;
import dev.cinnabar.commands.Preferences;
import dev.cinnabar.commands.Upstream;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a primary's requests to a connection, so that they are batched and loaded ahead like any others, and reports how far
 * they have run.
 */
final class Replayer implements CommandListener {
    private static final int LONGEST_NAME = 128;

    private final Connection connection;
    private final Client client;
    private final Upstream upstream;
    private final ReplyWriter unsent = new ReplyWriter(this::noteError);
    private long readBytes;
    private long requestEnd;
    private @Nullable String error;

    Replayer(Connection connection, Upstream upstream) {
        this.connection = connection;
        this.upstream = upstream;
        client = connection.client;
        client.setReplaying(true);
        client.setListener(this);
        client.preferences().replies = Preferences.Replies.OFF;
    }

    /** Returns whether there was more to read. */
    boolean refill() {
        int length = connection.input.fill(upstream, connection.parser.neededBytes());
        readBytes += length;
        return length > 0;
    }

    /** As {@link Dispatcher#dispatch}, for the first request in the input. */
    boolean dispatch(Dispatcher dispatcher, @Nullable Command command, Arguments args, int wireBytes) {
        requestEnd = readBytes - connection.input.size() + wireBytes;
        boolean done = !dispatcher.isNested() && dispatcher.dispatch(connection, command, args, unsent);
        unsent.reset();
        if (error != null) {
            upstream.failed(command == null ? args.text(0, LONGEST_NAME) : command.name(), error);
            error = null;
            report();
        }
        return done;
    }

    @Override
    public void starting(Command command, Call call) {}

    @Override
    public void ended(Command command, Call call) {
        report();
    }

    @Override
    public void refused() {}

    private void report() {
        if (client.transaction() == null) {
            upstream.ran(requestEnd, client.database());
        }
    }

    private void noteError(String text) {
        error = text;
    }
}
