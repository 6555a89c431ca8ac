package dev.cinnabar.persistence.loading;

import dev.cinnabar.bytes.Spares;
import dev.cinnabar.commands.Server;
import dev.cinnabar.rdb.SnapshotReader;

/** What one load leaves to the next, as a replica may load any number of snapshots. Thread-safe. */
public final class LoadBuffers {
    private static final int MOST_PARCELS = 32;

    /** One for checking a snapshot and one for loading it. */
    private static final int MOST_INPUTS = 2;

    public final Spares<byte[]> inputs = new Spares<>(MOST_INPUTS, SnapshotReader::newBuffer);
    final Spares<Parcel> parcels = new Spares<>(MOST_PARCELS, Parcel::new);

    private LoadBuffers() {}

    public static LoadBuffers of(Server server) {
        return server.feature(LoadBuffers.class, _ -> new LoadBuffers());
    }
}
