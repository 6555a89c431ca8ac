package dev.cinnabar.app.proxy.reshard;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.bytes.Slice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What is checked before a plan is made known, since it cannot be taken back. It works in the epoch before. */
final class Preflight {
    private static final String PROBE = "cinnabar:reshard:probe";

    private final PoolSettings pool;
    private final Plan plan;
    private final Servers servers;
    private final Ledger ledger;

    Preflight(PoolSettings pool, Plan plan, Servers servers) {
        this.pool = pool;
        this.plan = plan;
        this.servers = servers;
        ledger = new Ledger(pool);
    }

    void checkServers() {
        Map<String, ServerSettings> byProcess = new HashMap<>();
        for (ServerSettings server : plan.servers()) {
            ServerInfo info = servers.info(server);
            // A key that was "moved" between two names of one server would be deleted.
            ServerSettings twin = byProcess.put(info.text("run_id"), server);
            require(twin == null, "'" + server + "' and '" + twin + "' are the same server");
            require(info.text("role").equals("master"), "'" + server + "' is a replica");
            require(!info.text("cluster_enabled").equals("1"), "'" + server + "' is a node of a Cluster");
            checkProxies(server);
            servers.awaitHeirs(server);
        }
        List<Plan> history = ledger.read(servers.of(plan.from().getFirst()));
        for (ServerSettings server : plan.newcomers()) {
            require(servers.of(server).call("DBSIZE").number() == 0, "'" + server + "' is not empty");
            require(
                    history.containsAll(ledger.read(servers.of(server))),
                    "'" + server + "' has plans of another pool of this name");
        }
        checkFormats();
    }

    /** Such a pool would not follow its keys. If it has been idle, no connection shows it. */
    void checkApartFrom(PoolSettings other) {
        if (other.back().database() == pool.back().database()) {
            for (ServerSettings server : plan.servers()) {
                require(
                        other.servers().stream()
                                .noneMatch(theirs -> theirs.endpoint().equals(server.endpoint())),
                        "the pool '" + other.name() + "' uses the same database of '" + server + "'");
            }
        }
    }

    boolean haveRunScripts() {
        return plan.from().stream()
                .map(servers::info)
                .anyMatch(info -> !info.namesAfter("cmdstat_eval").isEmpty()
                        || !info.namesAfter("cmdstat_fcall").isEmpty());
    }

    /**
     * A stray is a key on a server where it does not belong, left by an ejection or an edited file. Nobody sees it, but
     * if the plan makes that server its owner, it would come back, in the place of the true value.
     */
    void checkStrays(boolean deletes) {
        Moves moves = new Moves(plan);
        for (ServerSettings server : plan.from()) {
            servers.scan(server, Servers.EVERYTHING, page -> {
                List<Slice> strays = page.stream()
                        .filter(key -> moves.includes(key)
                                && moves.targetOf(key).name().equals(server.name()))
                        .toList();
                if (!strays.isEmpty() && !deletes) {
                    throw new ToolException("'" + server + "' has stray keys that would come into view, such as '"
                            + strays.getFirst() + "'; --delete-strays removes them");
                }
                servers.of(server)
                        .callAll(strays.stream()
                                .map(key -> List.of("UNLINK", new Reply.Bulk(key)))
                                .toList());
            });
        }
    }

    /** A new server gets the pool's function libraries. Those of plans are left to the ledger. */
    void copyFunctions() {
        List<Reply> libraries = servers.of(plan.from().getFirst())
                .call("FUNCTION", "LIST", "WITHCODE")
                .items();
        for (ServerSettings server : plan.newcomers()) {
            servers.of(server)
                    .callAll(libraries.stream()
                            .filter(library ->
                                    !Ledger.isPlan(library.field("library_name").text()))
                            .map(library -> List.of("FUNCTION", "LOAD", "REPLACE", library.field("library_code")))
                            .toList());
        }
    }

    private void checkProxies(ServerSettings server) {
        Fence fence = new Fence(ledger, servers.of(server));
        String database = Integer.toString(pool.back().database());
        for (Fence.Peer peer : fence.peers(peer -> !peer.name().endsWith(Ledger.BELL_SUFFIX))) {
            if (peer.name().startsWith(ledger.namePrefix())) {
                require(
                        fence.epochOf(peer) < plan.epoch(),
                        "a proxy knows of a plan that '" + server + "' lacks; if the plans were deleted, restart it");
            } else {
                require(
                        !peer.database().equals(database),
                        "another pool uses the same database of '" + server + "' (" + peer.name() + ")");
            }
        }
    }

    /** Each target must take each source's DUMP. With a deadline long past, RESTORE checks a value and stores nothing. */
    private void checkFormats() {
        List<Reply> samples = plan.from().stream()
                .map(servers::of)
                .flatMap(source -> source.call("RANDOMKEY") instanceof Reply.Bulk key
                                && source.call("MEMORY", "USAGE", key) instanceof Reply.Count(long size)
                                && size < Mover.BATCH_BYTES
                        ? Stream.of(source.call("DUMP", key))
                        : Stream.empty())
                .filter(Reply.Bulk.class::isInstance)
                .toList();
        for (ServerSettings server : plan.to()) {
            Connection target = servers.of(server);
            target.callAll(samples.stream()
                    .map(sample -> List.of("RESTORE", PROBE, 1, sample, "ABSTTL"))
                    .toList());
        }
    }
}
