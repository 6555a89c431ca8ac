package dev.cinnabar.app.proxy.reshard;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.discovery.Caller;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.bytes.Slice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** One thread's connections to a pool's servers, for touching keys in one epoch. Each is opened when first needed. */
final class Servers implements AutoCloseable {
    static final Slice EVERYTHING = Slice.of("*");
    private static final int SCAN_COUNT = 1000;
    private static final int REPLICATION_MILLIS = 10_000;
    private static final String MARK_CHANNEL = "cinnabar:reshard";

    private final Caller caller;
    private final Ledger ledger;
    private final int database;
    private final int epoch;
    private final ToIntFunction<ServerSettings> heirs;
    private final Consumer<Endpoint> overtaken;
    private final Map<Endpoint, Connection> open = new HashMap<>();

    /** The last hears of a server that has a later plan, before the connection to it fails. */
    Servers(PoolSettings pool, int epoch, ToIntFunction<ServerSettings> heirs, Consumer<Endpoint> overtaken) {
        this.heirs = heirs;
        this.overtaken = overtaken;
        this.epoch = epoch;
        caller = Caller.ofServers(pool);
        ledger = new Ledger(pool);
        database = pool.back().database();
    }

    Connection of(ServerSettings server) {
        return open.computeIfAbsent(server.endpoint(), this::dial);
    }

    Mover mover(Moves.Path path) {
        return new Mover(
                of(path.source()), of(path.target()), () -> awaitHeirs(path.source()), () -> awaitHeirs(path.target()));
    }

    /**
     * Returns once every replica that a Sentinel could promote has all that the server has now, so none was promoted
     * earlier. WAIT covers only this connection's writes, and a message is a write that leaves nothing behind.
     */
    void awaitHeirs(ServerSettings server) {
        int count = heirs.applyAsInt(server);
        if (count > 0) {
            List<Reply> replies = of(server)
                    .callAll(List.of(List.of("PUBLISH", MARK_CHANNEL, ""), List.of("WAIT", count, REPLICATION_MILLIS)));
            ToolException.require(replies.getLast().number() >= count, "a replica of '" + server + "' is not in step");
        }
    }

    /** Hands over, a page at a time, every key that matches the pattern and is there throughout. */
    void scan(ServerSettings server, Slice pattern, Consumer<List<Slice>> page) {
        String cursor = "0";
        do {
            List<Reply> reply = of(server)
                    .call("SCAN", cursor, "MATCH", new Reply.Bulk(pattern), "COUNT", SCAN_COUNT)
                    .items();
            cursor = reply.get(0).text();
            page.accept(reply.get(1).items().stream()
                    .map(key -> ((Reply.Bulk) key).bytes())
                    .toList());
        } while (!cursor.equals("0"));
    }

    ServerInfo info(ServerSettings server) {
        return new ServerInfo(of(server).call("INFO", "all").text());
    }

    /** It can be used again afterwards, on new connections. */
    @Override
    public void close() {
        open.values().forEach(Connection::close);
        open.clear();
    }

    private Connection dial(Endpoint endpoint) {
        Connection connection = caller.dial(endpoint);
        try {
            connection.call("SELECT", database);
            List<Reply> replies = connection.callAll(ledger.greeting(epoch, Ledger.MOVER_SUFFIX));
            if (replies.getLast().items().isEmpty()) {
                return connection;
            }
        } catch (ToolException e) {
            connection.close();
            throw e;
        }
        connection.close();
        overtaken.accept(endpoint);
        throw new ToolException("the pool has gone on to a later plan");
    }
}
