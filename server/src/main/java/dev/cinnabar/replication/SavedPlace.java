package dev.cinnabar.replication;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.persistence.Saves;
import dev.cinnabar.persistence.snapshots.Snapshots;
import dev.cinnabar.rdb.SavedKey;
import java.util.Map;

/** The fields by which a snapshot tells its place in the stream, so that a restart needs no full sync. */
final class SavedPlace implements Saves.LoadObserver {
    private static final String ID = "repl-id";
    private static final String OFFSET = "repl-offset";
    private static final String DATABASE = "repl-stream-db";

    private final Replication replication;
    private final Replicator replicator;
    private boolean restored;

    private SavedPlace(Replication replication) {
        this.replication = replication;
        replicator = replication.replicator;
    }

    static void register(Replication replication) {
        SavedPlace place = new SavedPlace(replication);
        Snapshots.of(replication.server).atEveryCut(place::write);
        Saves.of(replication.server).observeLoads(place);
    }

    static int database(Server server, Map<String, String> fields) {
        String text = fields.getOrDefault(DATABASE, "");
        return text.matches("\\d{1,9}")
                        && Integer.parseInt(text) < server.store().databaseCount()
                ? Integer.parseInt(text)
                : 0;
    }

    /** A replica waits for its primary's DEL. A primary owes its replicas one. */
    @Override
    public boolean keeps(Map<String, String> fields, SavedKey key) {
        loaded(fields);
        replication.turn(() -> {
            replication.dataset.emit("SELECT", Integer.toString(key.database()));
            replication.dataset.emit("DEL", key.name().toString());
        });
        return replication.server.store().isReplica();
    }

    @Override
    public void loaded(Map<String, String> fields) {
        if (restored) {
            return;
        }
        restored = true;
        String id = fields.getOrDefault(ID, "");
        String offset = fields.getOrDefault(OFFSET, "");
        if (id.matches("\\p{Alnum}{40}") && offset.matches("\\d{1,18}")) {
            replication.turn(
                    () -> replicator.restore(id, Long.parseLong(offset), database(replication.server, fields)));
        }
    }

    private void write(Workspace workspace, Map<String, String> fields) {
        replication.exclusively(workspace, () -> {
            if (replicator.history.hasBacklog()) {
                fields.put(ID, replicator.history.id());
                fields.put(OFFSET, Long.toString(replicator.history.offset()));
                fields.put(DATABASE, Integer.toString(replication.dataset.selectedDatabase()));
            }
        });
    }
}
