package dev.cinnabar.engine;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.Preferences;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;
import org.jspecify.annotations.Nullable;

/** Runs the requests of clients that have turned their replies off with CLIENT REPLY, and drops what they would get. */
final class Muffler {
    private final Dispatcher dispatcher;
    private final ReplyWriter muffled;
    private final ReplyWriter audible;

    Muffler(Dispatcher dispatcher, ReplyWriter muffled, ReplyWriter audible) {
        this.dispatcher = dispatcher;
        this.muffled = muffled;
        this.audible = audible;
    }

    /** As {@link Dispatcher#dispatch}. A command that turns replies on again is heard, and so is a subscription. */
    boolean dispatch(Connection connection, @Nullable Command command, Arguments args) {
        Preferences preferences = connection.client.preferences();
        preferences.beforeMutedCommand();
        boolean subscribes = command != null && command.name().endsWith("subscribe");
        long errorsBefore = muffled.errorCount();
        muffled.switchTo((bytes, length) -> {
            boolean heard = !preferences.isMuted() || (subscribes && muffled.errorCount() == errorsBefore);
            if (heard) {
                audible.raw(bytes, 0, length);
            }
            return true;
        });
        boolean done = dispatcher.dispatch(connection, command, args, muffled);
        muffled.switchTo(null);
        if (done && !connection.isSuspended()) {
            preferences.afterMutedReply();
        }
        return done;
    }
}
