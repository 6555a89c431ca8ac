package dev.cinnabar.commands.tracking;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.CommandListener;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.tracking.Options.Mode;
import java.util.NavigableSet;
import java.util.TreeSet;

/** A client with tracking on. Its own commands change it; the loops that invalidate its keys use the volatile fields. */
final class Tracker implements Client.State, CommandListener {
    final Client client;
    final NavigableSet<Slice> prefixes = new TreeSet<>();
    volatile Options options;
    volatile boolean redirectBroken;

    /** Whether CLIENT CACHING has made an exception of the next command, transaction or script. */
    boolean excepted;

    private long bytes;

    Tracker(Client client, Options options) {
        this.client = client;
        this.options = options;
    }

    @Override
    public void starting(Command command, Call call) {
        Invalidator.of(call.workspace()).setAuthor(client.id(), command.has(CommandFlag.WRITE));
    }

    @Override
    public void ended(Command command, Call call) {
        Invalidator invalidator = Invalidator.of(call.workspace());
        invalidator.setAuthor(Invalidator.NOBODY, false);
        // What counts for a script is the commands that it runs, not the keys that it names.
        if (command.has(CommandFlag.READONLY)
                && tracksReads()
                && !command.categories().contains(Category.SCRIPTING)) {
            command.forEachKeyIndex(
                    call.args(), index -> invalidator.remember(call.args().get(index), client));
        }
        if (excepted && call.mayWait() && !call.isWaiting() && !command.name().startsWith("client|")) {
            endException();
        }
    }

    @Override
    public void refused() {
        endException();
    }

    @Override
    public void release(Workspace workspace) {
        Tracking.of(workspace.server()).remove(this);
        client.setListener(null);
    }

    @Override
    public void describe(ClientLine line) {
        line.flag('t');
        if (redirectBroken) {
            line.flag('R');
        }
        if (options.mode() == Mode.BCAST) {
            line.flag('B');
        }
        line.field("redir", options.redirect());
    }

    @Override
    public long bytes() {
        return bytes;
    }

    void addPrefix(Slice prefix) {
        if (prefixes.add(prefix)) {
            bytes += Client.State.bytesFor(prefix);
        }
    }

    private boolean tracksReads() {
        return switch (options.mode()) {
            case DEFAULT -> true;
            case OPTIN -> excepted;
            case OPTOUT -> !excepted;
            case BCAST -> false;
        };
    }

    private void endException() {
        if (client.transaction() == null) {
            excepted = false;
        }
    }
}
