package dev.cinnabar.app.top;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.Target;
import java.time.Duration;
import java.util.List;

/** Watches a server, one window after another. Its own work on keys falls between them, and so is in no figure. */
final class Watch implements AutoCloseable {
    private final Connection connection;
    private final String database;
    private final boolean looksAtKeys;
    private final HotKeys hotKeys;
    private final BigKeys bigKeys;
    private final Dashboard dashboard;
    private ServerInfo before = new ServerInfo("");
    private long beganAt;
    private double requestRate;

    Watch(Target target, boolean looksAtKeys) {
        this.looksAtKeys = looksAtKeys;
        connection = target.connect();
        database = "db" + target.database();
        hotKeys = new HotKeys(connection);
        bigKeys = new BigKeys(connection);
        dashboard = new Dashboard(target.address());
    }

    void begin(Duration length) {
        if (looksAtKeys) {
            hotKeys.begin(length, requestRate);
        }
        before = info();
        beganAt = System.nanoTime();
    }

    /** Returns the picture. */
    List<String> end(int columns, int rows) {
        ServerInfo after = info();
        long endedAt = System.nanoTime();
        connection.attempt("PING");
        Window window = new Window(
                before, after, (double) (endedAt - beganAt) / 1e9, (double) (System.nanoTime() - endedAt) / 1e9);
        requestRate = window.requestRate();
        List<Ranking> keys =
                looksAtKeys ? List.of(hotKeys.end(), bigKeys.step(after.number(database, "keys"))) : List.of();
        return dashboard.next(window, keys, columns, rows);
    }

    @Override
    public void close() {
        try (connection) {
            hotKeys.close();
        }
    }

    private ServerInfo info() {
        return new ServerInfo(connection.call("INFO", "all").text());
    }
}
