package dev.cinnabar.replication;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A replica's side of one full sync: the snapshot, and the stream that arrives while that loads. */
final class Download implements Dataset.LoadListener {
    private final Replicator replicator;
    private final Attempt attempt;
    private final String id;
    private final Payload payload;
    private final Spool.Cursor streamStart;
    private @Nullable Framing framing;
    private Dataset.@Nullable Job job;
    private boolean cancelled;

    Download(Replicator replicator, Attempt attempt, String id, long offset) {
        this.replicator = replicator;
        this.attempt = attempt;
        this.id = id;
        payload = new Payload(replicator.host.newSpool(0), () -> replicator.host.execute(attempt::pace));
        streamStart = replicator.host.newSpool(offset).open(offset, () -> {});
        replicator.history.applyLimits(stream());
    }

    Spool stream() {
        return streamStart.spool();
    }

    /** -1 if it is not known. */
    long totalBytes() {
        return framing == null ? -1 : framing.size();
    }

    long receivedBytes() {
        return payload.spool().end();
    }

    boolean isCongested() {
        return payload.isCongested();
    }

    void start(Framing announced) {
        framing = announced;
        History history = replicator.history;
        boolean related = id.equals(history.id()) || id.equals(history.previousId());
        job = replicator.dataset.load(payload, related, this);
    }

    /** Takes the snapshot's part of the data, and returns whether that was its end. */
    boolean receive(ByteBuffer data) {
        boolean ends = framing != null && framing.take(data, payload::append);
        if (ends) {
            payload.finish();
        }
        return ends;
    }

    void cancel() {
        cancelled = true;
        streamStart.close();
        if (job != null) {
            job.cancel();
        }
    }

    @Override
    public boolean mayReplace() {
        if (!cancelled) {
            replicator.downlinks.dropAll();
            replicator.history.forget();
            Uplink uplink = replicator.uplink();
            if (uplink != null) {
                uplink.dataDropped();
            }
        }
        return !cancelled;
    }

    @Override
    public void loaded(int database) {
        if (!cancelled) {
            replicator.history.adopt(id, streamStart, database);
            attempt.loaded();
        }
    }

    @Override
    public void failed(String reason) {
        attempt.fail("its snapshot could not be loaded: " + reason);
    }
}
