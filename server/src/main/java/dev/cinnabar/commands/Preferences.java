package dev.cinnabar.commands;

/** What a client has said about itself with CLIENT and HELLO. Its own loop changes it; others may read it. */
public final class Preferences {
    public enum Replies {
        ON,
        OFF,
        SKIP_NEXT,
        SKIP_THIS
    }

    public String name = "";
    public String libraryName = "";
    public String libraryVersion = "";
    public boolean noEvict;

    /** Whether its commands leave the idle times of keys alone. */
    public boolean noTouch;

    public Replies replies = Replies.ON;

    /** From ASKING until the end of the next request or transaction. */
    public boolean asking;

    public boolean readsFromReplica;

    public boolean isMuted() {
        return replies != Replies.ON;
    }

    /** Called before each command of a muted client, and again if the command is retried. */
    public void beforeMutedCommand() {
        if (replies == Replies.SKIP_NEXT) {
            replies = Replies.SKIP_THIS;
        }
    }

    public void afterMutedReply() {
        if (replies == Replies.SKIP_THIS) {
            replies = Replies.ON;
        }
    }

    /** RESET keeps the facts about the library, as they still hold. */
    public void reset() {
        name = "";
        noEvict = false;
        noTouch = false;
        readsFromReplica = false;
        replies = Replies.ON;
    }
}
