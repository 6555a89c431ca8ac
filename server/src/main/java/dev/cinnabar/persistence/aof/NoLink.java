package dev.cinnabar.persistence.aof;

import dev.cinnabar.commands.Link;

/** The connection of the client that replays a file, or what another node has sent. */
public final class NoLink implements Link {
    @Override
    public String remoteAddress() {
        return "aof";
    }

    @Override
    public String localAddress() {
        return "";
    }

    @Override
    public boolean isUnixSocket() {
        return false;
    }

    @Override
    public boolean isLocal() {
        return false;
    }

    @Override
    public int loopIndex() {
        return 0;
    }

    @Override
    public long queryBytes() {
        return 0;
    }

    @Override
    public long outputBytes() {
        return 0;
    }

    @Override
    public void suspend() {}

    @Override
    public boolean isSuspended() {
        return false;
    }

    @Override
    public void resume(byte[] reply) {}

    @Override
    public void noticeInbox() {}

    @Override
    public void closeAfterReply() {}

    @Override
    public void close() {}
}
