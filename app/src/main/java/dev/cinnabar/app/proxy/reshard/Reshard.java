package dev.cinnabar.app.proxy.reshard;

import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.discovery.Caller;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.bytes.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The steps of a reshard. It keeps nothing but what it reads from the servers, and every step after the first can be
 * repeated, so resuming is running them again.
 */
final class Reshard {
    private final PoolSettings pool;
    private final UnaryOperator<ServerSettings> locate;
    private final ToIntFunction<ServerSettings> heirs;
    private final Terminal terminal;
    private final Caller caller;
    private final Ledger ledger;
    private List<Plan> history = List.of();
    private long keysSeen;
    private long keysMoved;

    Reshard(
            PoolSettings pool,
            UnaryOperator<ServerSettings> locate,
            ToIntFunction<ServerSettings> heirs,
            Terminal terminal) {
        this.heirs = heirs;
        this.pool = pool;
        this.locate = locate;
        this.terminal = terminal;
        caller = Caller.ofServers(pool);
        ledger = new Ledger(pool);
        readHistory();
    }

    /** The plan in force. */
    Plan plan() {
        return Plan.inForce(pool, history).located(locate);
    }

    /** Some servers of the last reshard, finished or not. None if there has been no reshard. */
    Stream<ServerSettings> ofLastMove(Function<Plan, List<ServerSettings>> which) {
        return history.reversed().stream().filter(Plan::isMoving).limit(1).flatMap(plan -> which.apply(plan).stream());
    }

    Servers connect() {
        return new Servers(pool, history.size(), heirs, _ -> {});
    }

    /** One server decides between two commands that begin at once. No other has the plan unless that one took it. */
    void begin(Plan next) {
        ServerSettings referee = next.from().stream()
                .min(Comparator.comparing(ServerSettings::name))
                .orElseThrow();
        List<Plan> longer = Stream.concat(history.stream(), Stream.of(next)).toList();
        try (Servers servers = connect()) {
            ledger.write(servers.of(referee), longer);
        }
        history = longer;
    }

    /** Behind its fence a server gets no new key that is to leave, so one scan finds them all. */
    void moveKeys() {
        Plan plan = plan();
        Moves moves = new Moves(plan);
        try (Servers servers = connect()) {
            enter(servers, plan.servers());
            long total = plan.from().stream()
                    .mapToLong(server -> servers.of(server).call("DBSIZE").number())
                    .sum();
            terminal.say("Moving keys; there are " + total + " to look at.");
            for (ServerSettings source : plan.from()) {
                keysMoved = 0;
                servers.scan(source, Servers.EVERYTHING, page -> {
                    movePage(servers, moves, source, page);
                    keysSeen += page.size();
                    terminal.showProgress(Math.min(keysSeen, total), total, "keys");
                });
                servers.awaitHeirs(source); // A deposed primary lacks the keys that were written since.
                terminal.say("Moved " + keysMoved + " keys from " + source.name() + ".");
            }
        }
    }

    /** Once it returns, no proxy uses a server that has left. */
    void finish() {
        Plan plan = plan();
        try (Servers servers = connect()) {
            plan.servers().forEach(server -> new Fence(ledger, servers.of(server)).killMovers(plan));
        }
        history = Stream.concat(history.stream(), Stream.of(history.getLast().finished()))
                .toList();
        try (Servers servers = connect()) {
            enter(servers, plan.servers());
        }
    }

    /** Completes a {@link #finish} that was interrupted. */
    void confirm() {
        if (!history.isEmpty()) {
            try (Servers servers = connect()) {
                enter(servers, plan().to());
            }
        }
    }

    private void movePage(Servers servers, Moves moves, ServerSettings source, List<Slice> page) {
        moves.byPath(page).forEach((path, keys) -> {
            if (path.source().equals(source)) {
                servers.mover(path).move(keys);
                keysMoved += keys.size();
            }
        });
    }

    private void enter(Servers servers, List<ServerSettings> members) {
        List<Fence> fences = members.stream()
                .map(server -> new Fence(ledger, servers.of(server)))
                .toList();
        fences.forEach(fence -> fence.announce(history));
        int killed = fences.stream()
                .mapToInt(fence -> fence.raise(history.getLast()))
                .sum();
        if (killed > 0) {
            terminal.say("Closed " + killed + " connections of proxies that did not follow in time.");
        }
    }

    /** The file may be old, so each plan that is found leads on to further servers. Only those in force must answer. */
    private void readHistory() {
        Set<ServerSettings> asked = new HashSet<>();
        List<ServerSettings> unasked = plan().servers();
        while (!unasked.isEmpty()) {
            List<ToolException> failures = new ArrayList<>();
            int known = history.size();
            for (ServerSettings server : unasked) {
                try {
                    List<Plan> found = caller.ask(server.endpoint(), ledger::read);
                    history = found.size() > history.size() ? found : history;
                    asked.add(server);
                } catch (ToolException e) {
                    failures.add(e);
                }
            }
            if (history.size() == known && !failures.isEmpty()) {
                throw failures.getFirst();
            }
            unasked = plan().servers().stream()
                    .filter(server -> !asked.contains(server))
                    .toList();
        }
    }
}
