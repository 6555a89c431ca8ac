package dev.cinnabar.app.top;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.bytes.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a session of HOTKEYS for each window. A server has only one, so somebody else's is shown and left alone. Ours has
 * a duration, which ends its cost even if this process is killed.
 */
final class HotKeys implements AutoCloseable {
    private static final String START_TIME = "collection-start-time-unix-ms";
    private static final int SAMPLES_A_SECOND = 5000;
    private static final int SPARE_SECONDS = 10;
    private static final int MOST_KEYS = 20;
    private static final long NONE = -1;

    private final Connection connection;

    /** Tells our session from any other. */
    private long startTime = NONE;

    private String obstacle = "";

    HotKeys(Connection connection) {
        this.connection = connection;
    }

    /** The busier the server is, the fewer of its requests are sampled. */
    void begin(Duration window, double requestRate) {
        if (!(connection.attempt("HOTKEYS", "GET") instanceof Reply.Nil)) {
            return;
        }
        long ratio = Math.max(1, Math.round(requestRate / SAMPLES_A_SECOND));
        long seconds = window.toSeconds() + SPARE_SECONDS;
        Reply reply = connection.attempt(
                "HOTKEYS", "START", "METRICS", 1, "CPU", "COUNT", MOST_KEYS, "DURATION", seconds, "SAMPLE", ratio);
        obstacle = reply instanceof Reply.Refusal ? reply.text() : "";
        if (obstacle.isEmpty() && connection.attempt("HOTKEYS", "GET") instanceof Reply.Array sessions) {
            startTime = sessions.items().getFirst().field(START_TIME).number();
        }
    }

    Ranking end() {
        Reply reply = connection.attempt("HOTKEYS", "GET");
        if (!(reply instanceof Reply.Array)) {
            String why = reply instanceof Reply.Refusal ? reply.text() : obstacle;
            return Ranking.empty(
                    why.contains("unknown command") ? "Hot keys: the server lacks HOTKEYS" : "Hot keys: " + why);
        }
        Reply session = reply.items().getFirst();
        boolean isOurs = session.field(START_TIME).number() == startTime;
        startTime = NONE;
        if (isOurs) {
            connection.attemptAll(List.of(List.of("HOTKEYS", "STOP"), List.of("HOTKEYS", "RESET")));
        }
        return new Ranking(isOurs ? "Hot keys, by time" : "Hot keys, of another HOTKEYS session", rows(session));
    }

    @Override
    public void close() {
        if (startTime != NONE) {
            end();
        }
    }

    private static List<Ranking.Row> rows(Reply session) {
        List<Ranking.Row> rows = new ArrayList<>();
        if (session.items().stream().noneMatch(item -> item.bytes().is("BY-CPU-TIME-US"))) {
            return rows;
        }
        double sampledMicros =
                (double) session.field("all-commands-all-slots-us").number()
                        / (double) session.field("sample-ratio").number();
        List<Reply> items = session.field("by-cpu-time-us").items();
        for (int index = 0; index + 1 < items.size(); index += 2) {
            double share = Math.min(1, (double) items.get(index + 1).number() / sampledMicros);
            rows.add(new Ranking.Row(Words.quoteIfNeeded(items.get(index).bytes()), Units.percent(share)));
        }
        return rows;
    }
}
