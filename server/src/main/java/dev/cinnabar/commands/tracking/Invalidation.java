package dev.cinnabar.commands.tracking;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The news that some keys have changed. It is encoded once for each protocol, however many clients get it. */
final class Invalidation {
    private final Workspace workspace;
    private final ReplyWriter encoder;
    private final @Nullable Collection<Slice> keys;
    private byte @Nullable [] asPush;
    private byte @Nullable [] asMessage;

    /** Null stands for all keys. */
    Invalidation(Workspace workspace, ReplyWriter encoder, @Nullable Collection<Slice> keys) {
        this.workspace = workspace;
        this.encoder = encoder;
        this.keys = keys;
    }

    /** RESP2 has no pushes, so there it can only reach a subscriber that the tracker redirects to. */
    void sendTo(Tracker tracker) {
        long redirect = tracker.options.redirect();
        Client target = redirect == Options.NO_REDIRECT
                ? tracker.client
                : workspace.server().clients().find(redirect);
        if (target == null) {
            reportBroken(tracker, redirect);
        } else if (target.isResp3()) {
            if (asPush == null) {
                asPush = encode(true, "invalidate");
            }
            send(target, asPush);
        } else if (redirect != Options.NO_REDIRECT && target.isSubscriber()) {
            if (asMessage == null) {
                asMessage = encode(false, "message", "__redis__:invalidate");
            }
            send(target, asMessage);
        }
    }

    private void reportBroken(Tracker tracker, long redirect) {
        tracker.redirectBroken = true;
        if (tracker.client.isResp3()) {
            start("tracking-redir-broken");
            encoder.integer(redirect);
            send(tracker.client, encoder.take());
        }
    }

    private byte[] encode(boolean resp3, String... heading) {
        start(heading);
        encoder.setResp3(resp3);
        if (keys == null) {
            encoder.nil();
        } else {
            encoder.array(keys.size());
            keys.forEach(encoder::bulk);
        }
        return encoder.take();
    }

    /** Writes all of a push but its last element. */
    private void start(String... heading) {
        encoder.reset();
        encoder.setResp3(true);
        encoder.push(heading.length + 1L);
        for (String word : heading) {
            encoder.bulk(word);
        }
    }

    private void send(Client target, byte[] push) {
        workspace.outbox().add(new Client[] {target}, push);
    }
}
