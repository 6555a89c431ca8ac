package dev.cinnabar.commands;

import dev.cinnabar.commands.Post.Parcel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The pushes that one loop's present command, transaction or script has made. They leave together when it ends. */
public final class Outbox {
    /** Past either of these they leave early, for inboxes that have limits. The command still holds its locks then. */
    private static final int MOST_PARCELS = 16 * 1024;

    private static final int MOST_BYTES = 16 * 1024 * 1024;

    private final Post post;
    private final List<Parcel> parcels = new ArrayList<>();
    private final List<Client> toWake = new ArrayList<>();
    private final Queue<Runnable> lastSteps = new ArrayDeque<>();
    private long bytes;
    private boolean used;

    Outbox(Post post) {
        this.post = post;
    }

    /** The message is a RESP3 push. Neither array may change afterwards. */
    public void add(Client[] receivers, byte[] message) {
        used = true;
        parcels.add(new Parcel(receivers, message));
        bytes += message.length;
        if (parcels.size() >= MOST_PARCELS || bytes >= MOST_BYTES) {
            post();
        }
    }

    /** Runs the step when the command has ended but still holds its locks. It may add pushes. */
    public void beforeSending(Runnable step) {
        used = true;
        lastSteps.add(step);
    }

    public void send() {
        if (used) {
            while (!lastSteps.isEmpty()) {
                lastSteps.remove().run();
            }
            post();
            used = false;
        }
    }

    private void post() {
        post.deliver(parcels, toWake);
        parcels.clear();
        bytes = 0;
        for (Client client : toWake) {
            client.link().noticeInbox();
        }
        toWake.clear();
    }
}
