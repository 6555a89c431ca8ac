package dev.cinnabar.commands;

import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/**
 * What a handler is given: its arguments, the keyspace and a place for its reply. Whoever runs commands keeps one and
 * points it at each in turn.
 */
public final class Call {
    private final Workspace workspace;
    private final Keyspace keys;
    private ReplyWriter reply;
    private Client client;
    private Arguments args;
    private boolean mayWait;
    private boolean fromScript;
    private boolean retry;
    private @Nullable Wait wait;

    public Call(Workspace workspace, Client client, Arguments args, ReplyWriter reply) {
        this.workspace = workspace;
        this.keys = workspace.keys();
        this.client = client;
        this.args = args;
        this.reply = reply;
    }

    /** Each of these stores costs a write barrier, and most would store what is already there. */
    @SuppressWarnings("ReferenceEquality")
    public Call pointAt(Client nextClient, Arguments nextArgs, ReplyWriter nextReply) {
        if (client != nextClient) {
            client = nextClient;
        }
        if (reply != nextReply) {
            reply = nextReply;
        }
        args = nextArgs;
        return this;
    }

    public Call allowWaiting() {
        mayWait = true;
        return this;
    }

    /** For the commands of a script, which chooses the protocol of their replies itself. */
    public Call fromScript() {
        fromScript = true;
        return this;
    }

    public boolean isFromScript() {
        return fromScript;
    }

    Call asRetry() {
        retry = true;
        return this;
    }

    /** Whether the command has run before, and asked to wait. */
    public boolean isRetry() {
        return retry;
    }

    public Arguments args() {
        return args;
    }

    public Keyspace keys() {
        return keys;
    }

    public ReplyWriter reply() {
        return reply;
    }

    public Client client() {
        return client;
    }

    public Workspace workspace() {
        return workspace;
    }

    public Effects effects() {
        return workspace.effects();
    }

    public Server server() {
        return workspace.server();
    }

    /** False inside a transaction or a script, where a blocking command answers at once. */
    public boolean mayWait() {
        return mayWait;
    }

    /**
     * Ends the command without a reply. It is run again, by whichever loop changes one of the keys, until it no longer
     * asks to wait. A timeout answers with a null array.
     */
    public void await(Wait wanted) {
        wait = wanted;
    }

    /**
     * For a subscriber that may be about to stop being one: writes its pushes so far ahead of the reply. Inside a
     * transaction they must wait, and follow the reply to EXEC.
     */
    public void replyWithPushes() {
        if (mayWait) {
            workspace.outbox().send();
            server().post().collect(client, reply);
        } else if (client.isSubscriber()) {
            workspace.outbox().add(new Client[] {client}, Post.END_OF_SUBSCRIPTION);
        }
    }

    public boolean isWaiting() {
        return wait != null;
    }

    @Nullable
    Wait takeWait() {
        Wait taken = wait;
        if (taken != null) {
            wait = null;
        }
        return taken;
    }
}
