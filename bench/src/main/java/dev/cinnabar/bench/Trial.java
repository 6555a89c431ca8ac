package dev.cinnabar.bench;

import java.util.List;

/**
 * One cell of the wide table.
 *
 * @param depth how many of the mix's commands a connection sends at once; at least all of them
 * @param rate requests a second, for a trial of latency; else zero
 */
record Trial(Mix mix, Route route, int connections, int depth, int rate) {
    private static final int CONNECTIONS = 20;
    private static final int DEPTH = 64;
    private static final int CROWD = 1000;
    private static final int RATE = 20_000;

    /** A call in process returns before the next begins, so its peer gets one connection and one run at a time. */
    static Trial of(Mix mix, Route route) {
        return route == Route.EMBEDDED ? new Trial(mix, route, 1, 1, 0) : new Trial(mix, route, CONNECTIONS, DEPTH, 0);
    }

    /** Those beside the families' grid. */
    static List<Trial> edges() {
        Mix get = strings("GET", "40 B", 100_000, 40, "GET @#");
        Mix set = strings("SET", "40 B", 100_000, 40, "SET @# &value");
        Mix hot = Mix.of("INCR", "one hot key", 1, 0, "", "INCR @");
        Mix getPage = strings("GET", "60 KB", 500, 60_000, "GET @#");
        Mix setPage = strings("SET", "60 KB", 500, 60_000, "SET @# &value");
        Mix getHuge = strings("GET", "1 MB", 40, 1 << 20, "GET @#");
        Mix setHuge = strings("SET", "1 MB", 40, 1 << 20, "SET @# &value");
        return List.of(
                new Trial(get, Route.SOCKET, CROWD, 1, 0),
                new Trial(set, Route.SOCKET, CROWD, 1, 0),
                new Trial(get, Route.SOCKET, CROWD, DEPTH, 0),
                new Trial(set, Route.SOCKET, CROWD, DEPTH, 0),
                new Trial(hot, Route.SOCKET, CONNECTIONS, DEPTH, 0),
                new Trial(getPage, Route.SOCKET, CONNECTIONS, 1, 0),
                new Trial(setPage, Route.SOCKET, CONNECTIONS, 1, 0),
                new Trial(getHuge, Route.SOCKET, CONNECTIONS, 1, 0),
                new Trial(setHuge, Route.SOCKET, CONNECTIONS, 1, 0),
                new Trial(get, Route.TLS, CONNECTIONS, 1, 0),
                new Trial(getPage, Route.TLS, CONNECTIONS, 1, 0),
                new Trial(setPage, Route.TLS, CONNECTIONS, 1, 0),
                new Trial(get, Route.PROXY, CONNECTIONS, 1, 0),
                new Trial(getPage, Route.PROXY, CONNECTIONS, 1, 0),
                new Trial(setPage, Route.PROXY, CONNECTIONS, 1, 0),
                new Trial(get, Route.SOCKET, CONNECTIONS, 1, RATE),
                new Trial(set, Route.SOCKET, CONNECTIONS, 1, RATE));
    }

    int commandCount() {
        return mix.commands().split(" ; ", -1).length;
    }

    /** Runs of the mix that a connection sends at once. */
    int repeats() {
        return Math.max(1, depth / commandCount());
    }

    boolean isPipelined() {
        return depth > 1;
    }

    private static Mix strings(String command, String size, long keys, int valueBytes, String commands) {
        return Mix.of(command, size, keys, valueBytes, "SET @# &value", commands);
    }
}
