package dev.cinnabar.replication;

import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.persistence.Shutdown;
import java.util.List;

/** Before it stops, a server holds its writes and gives its replicas {@code shutdown-timeout} to confirm them all. */
final class ShutdownWait implements Shutdown.Delay {
    private final Replication replication;
    private final Host host;
    private boolean waiting;
    private long startedMillis;

    private ShutdownWait(Replication replication) {
        this.replication = replication;
        host = replication.host;
    }

    static void register(Replication replication) {
        Shutdown.of(replication.server).setDelay(new ShutdownWait(replication));
    }

    @Override
    public boolean holdsUp(Workspace workspace) {
        replication.exclusively(workspace, this::beginIfNeeded);
        return replication.ask(this::goesOn);
    }

    @Override
    public void end() {
        replication.turn(() -> waiting = false);
        replication.server.pause().holdWrites(this, false);
    }

    private void beginIfNeeded() {
        if (!waiting && timeoutMillis() > 0 && !lagging().isEmpty()) {
            waiting = true;
            startedMillis = host.nowMillis();
            host.notice("Waiting for replicas before shutting down.");
            replication.server.pause().holdWrites(this, true);
            replication.dataset.askForAcknowledgements();
        }
    }

    private boolean goesOn() {
        List<Downlink> lagging = lagging();
        if (waiting && !lagging.isEmpty() && host.nowMillis() - startedMillis < timeoutMillis()) {
            return true;
        }
        for (Downlink replica : lagging) {
            long behind = replication.dataset.offset() - Math.max(0, replica.acknowledged());
            host.warn("Lagging replica " + replica.address() + " is " + behind + " bytes behind.");
        }
        return false;
    }

    private List<Downlink> lagging() {
        return replication.replicator.downlinks.all().stream()
                .filter(replica -> replica.traits.usesPsync && replica.acknowledged() < replication.dataset.offset())
                .toList();
    }

    private long timeoutMillis() {
        return host.config().get(Settings.REPLICATION.shutdownTimeout) * 1000L;
    }
}
