package dev.cinnabar.app.proxy.reshard;

import static java.util.stream.Collectors.toMap;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.ToolException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes sure that a server runs no more requests of earlier epochs. Once it has the plan, no new connection of an
 * earlier epoch gets past its greeting, so only those that are there already matter. Their proxies rename or close
 * them, and what is left after the grace period is killed.
 *
 * <p>Anyone may raise a fence, any number of times and however late. So nobody depends on another to finish.
 */
final class Fence {
    private static final Duration POLL = Duration.ofMillis(10);

    /** A line of CLIENT LIST. */
    record Peer(String id, String name, String database, boolean isBlocked) {
        static Peer parse(String line) {
            Map<String, String> fields = Stream.of(line.split(" "))
                    .map(field -> field.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .collect(toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first));
            return new Peer(
                    fields.getOrDefault("id", ""),
                    fields.getOrDefault("name", ""),
                    fields.getOrDefault("db", ""),
                    fields.getOrDefault("flags", "").contains("b"));
        }
    }

    private final Ledger ledger;
    private final Connection server;

    Fence(Ledger ledger, Connection server) {
        this.ledger = ledger;
        this.server = server;
    }

    /** Gives the server the history, and tells the proxies that listen there. */
    void announce(List<Plan> history) {
        ledger.write(server, history);
        kill(peers(peer -> peer.name().equals(ledger.bellName())));
    }

    /** For the last plan of a history that has been announced. Returns how many connections it had to kill. */
    int raise(Plan plan) {
        long deadline = System.nanoTime() + plan.grace().toNanos();
        List<Peer> behind = peers(peer -> epochOf(peer) < plan.epoch());
        List<String> ids = behind.stream().map(Peer::id).toList();
        while (!behind.isEmpty() && System.nanoTime() - deadline < 0) {
            // The error says that the command has not run, so its proxy sends it again, to where its keys now belong.
            server.callAll(behind.stream()
                    .filter(Peer::isBlocked)
                    .map(peer -> List.of("CLIENT", "UNBLOCK", peer.id(), "ERROR"))
                    .toList());
            pause(POLL);
            behind = peers(peer -> epochOf(peer) < plan.epoch() && ids.contains(peer.id()));
        }
        kill(behind);
        return behind.size();
    }

    /** Whatever values they have read and not delivered can then never arrive. Those that are alive start again. */
    void killMovers(Plan plan) {
        kill(peers(peer -> peer.name().equals(ledger.namePrefix() + plan.epoch() + Ledger.MOVER_SUFFIX)));
    }

    /** Subscribers are left out, as they touch no keys. */
    List<Peer> peers(Predicate<Peer> filter) {
        return server.call("CLIENT", "LIST", "TYPE", "normal")
                .text()
                .lines()
                .filter(line -> line.contains(" name=" + Ledger.CONNECTION_PREFIX))
                .map(Peer::parse)
                .filter(filter)
                .toList();
    }

    /** {@link Integer#MAX_VALUE} for a connection that touches none of the pool's keys. */
    int epochOf(Peer peer) {
        String rest = peer.name().startsWith(ledger.namePrefix())
                ? peer.name().substring(ledger.namePrefix().length()).replace(Ledger.MOVER_SUFFIX, "")
                : "";
        return rest.matches("\\d{1,9}") ? Integer.parseInt(rest) : Integer.MAX_VALUE;
    }

    private void kill(List<Peer> peers) {
        server.callAll(peers.stream()
                .map(peer -> List.of("CLIENT", "KILL", "ID", peer.id()))
                .toList());
    }

    static void pause(Duration length) {
        try {
            Thread.sleep(length);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ToolException("interrupted");
        }
    }
}
