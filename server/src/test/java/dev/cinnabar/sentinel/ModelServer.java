package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** As much of a Redis server as a sentinel can see. Its data is a count of writes. Its role and data outlive a crash. */
final class ModelServer {
    static final int PORT = 6379;
    private static final long SYNC_MILLIS = 200;
    private static final long SYNC_TIMEOUT_MILLIS = 2000;
    private static final String OK = "+OK\r\n";

    private static final class Client {
        final List<List<String>> backlog = new ArrayList<>();
        List<List<String>> transaction;
        String name = "";
        boolean subscribed;
        long syncedAt;
    }

    final Node node;
    private final Simulation simulation;
    private final Map<Session, Client> clients = new LinkedHashMap<>();

    /** Null for a primary. */
    String source;

    long writes;
    int priority = 100;
    boolean stuck;
    boolean refusesPause;
    boolean refusesOrders;
    Consumer<String> whenPromotedBy = _ -> {};
    private String history;
    private String runId;
    private Session upstream;
    private boolean linked;
    private long heardAt;
    private long pausedUntil;

    ModelServer(Simulation simulation, String host, String source) {
        this.simulation = simulation;
        this.source = source;
        history = host;
        node = simulation.network().add(host);
        node.start(this::boot);
    }

    boolean isPaused() {
        return simulation.now() < pausedUntil;
    }

    /** Returns whether it was acknowledged. */
    boolean write() {
        boolean accepted = node.isUp() && source == null && !isPaused();
        writes += accepted ? 1 : 0;
        return accepted;
    }

    boolean follows(ModelServer other) {
        return other.node.host().equals(source) && linked;
    }

    private void boot() {
        runId = Long.toHexString(simulation.random().nextLong());
        clients.clear();
        pausedUntil = 0;
        upstream = null;
        linked = false;
        heardAt = simulation.now();
        node.listen(PORT, wire -> {
            Session session = new Session(wire, this::receive);
            clients.put(session, new Client());
            return session;
        });
        node.every(SYNC_MILLIS, this::tick);
    }

    private void tick() {
        clients.keySet().removeIf(session -> !session.open);
        if (pausedUntil != 0 && !isPaused()) {
            pausedUntil = 0;
            List.copyOf(clients.keySet()).forEach(this::serve);
        }
        if (upstream != null && (!upstream.open || (linked && simulation.now() - heardAt > SYNC_TIMEOUT_MILLIS))) {
            unlink();
        }
        if (source != null) {
            if (upstream == null) {
                upstream = new Session(null, (_, words) -> synced(words));
                upstream.wire = node.dial(new Address(source, PORT), upstream);
            }
            upstream.send(Session.array("SYNC", node.host()));
        }
    }

    private void synced(List<String> words) {
        linked = !words.isEmpty();
        if (linked) {
            heardAt = simulation.now();
            history = words.get(0);
            writes = stuck ? writes : Long.parseLong(words.get(1));
        }
    }

    private void unlink() {
        if (upstream != null) {
            upstream.close();
        }
        upstream = null;
        linked = false;
    }

    private void receive(Session session, List<String> words) {
        if (clients.containsKey(session)) {
            clients.get(session).backlog.add(words);
            serve(session);
        }
    }

    /** As in Redis, a pause holds PUBLISH, and with it all that the client sends later. */
    private void serve(Session session) {
        Client client = clients.get(session);
        while (session.open && !client.backlog.isEmpty() && !isHeld(client)) {
            List<String> words = client.backlog.removeFirst();
            if (client.transaction != null && !words.getFirst().equals("EXEC")) {
                client.transaction.add(words);
                session.send("+QUEUED\r\n");
            } else {
                session.send(run(client, words));
            }
        }
    }

    private boolean isHeld(Client client) {
        List<String> next = client.backlog.getFirst();
        List<List<String>> commands = next.getFirst().equals("EXEC") ? client.transaction : List.of(next);
        return isPaused()
                && commands.stream().anyMatch(words -> words.getFirst().equals("PUBLISH"));
    }

    private String run(Client client, List<String> words) {
        switch (words.getFirst()) {
            case "PING" -> {
                return "+PONG\r\n";
            }
            case "INFO" -> {
                return Session.bulk(info());
            }
            case "SYNC" -> {
                client.name = words.get(1);
                client.syncedAt = simulation.now();
                return source == null || linked ? Session.array(history, writes) : Session.array();
            }
            case "CLIENT" -> {
                return client(client, words);
            }
            case "SUBSCRIBE" -> client.subscribed = true;
            case "PUBLISH" -> publish(words);
            case "MULTI" -> client.transaction = new ArrayList<>();
            case "EXEC" -> {
                List<List<String>> order = client.transaction;
                client.transaction = null;
                if (refusesOrders && order.getFirst().getFirst().equals("SLAVEOF")) {
                    return "-EXECABORT no\r\n";
                }
                return order.stream()
                        .map(queued -> run(client, queued))
                        .collect(Collectors.joining("", "*" + order.size() + "\r\n", ""));
            }
            case "SLAVEOF" -> repoint(client, words.get(1).equals("NO") ? null : words.get(1));
            case "CONFIG" -> {}
            default -> throw new AssertionError("A sentinel sent " + words);
        }
        return OK;
    }

    private void publish(List<String> words) {
        clients.forEach((session, client) -> {
            if (client.subscribed) {
                session.send(Session.array("message", words.get(1), words.get(2)));
            }
        });
    }

    private String client(Client client, List<String> words) {
        switch (words.get(1)) {
            case "SETNAME" -> client.name = words.get(2);
            case "PAUSE" -> {
                if (refusesPause) {
                    return "-NOPERM no\r\n";
                }
                pausedUntil = simulation.now() + Long.parseLong(words.get(2));
            }
            case "UNPAUSE" -> pausedUntil = Math.min(pausedUntil, simulation.now());
            case "KILL" ->
                clients.forEach((session, other) -> {
                    if (!other.equals(client) && other.syncedAt == 0) {
                        session.close();
                    }
                });
            default -> throw new AssertionError("A sentinel sent " + words);
        }
        return OK;
    }

    private void repoint(Client client, String next) {
        node.trace("is told by " + client.name + " to follow " + next);
        if (next == null && source != null) {
            history = runId + simulation.now();
            whenPromotedBy.accept(client.name);
        }
        if (next == null || !next.equals(source)) {
            heardAt = source == null || linked ? simulation.now() : heardAt;
            unlink();
            source = next;
        }
    }

    private String info() {
        StringBuilder text = new StringBuilder("run_id:" + runId + "\r\nmaster_replid:" + history + "\r\n");
        if (source == null) {
            text.append("role:master\r\nmaster_repl_offset:" + writes + "\r\n");
        } else {
            text.append("role:slave\r\nmaster_host:" + source + "\r\nmaster_port:" + PORT + "\r\nslave_repl_offset:"
                    + writes
                    + "\r\nslave_priority:" + priority + "\r\nmaster_link_status:"
                    + (linked ? "up" : "down\r\nmaster_link_down_since_seconds:" + (simulation.now() - heardAt) / 1000)
                    + "\r\n");
        }
        int index = 0;
        for (Client client : clients.values()) {
            if (simulation.now() - client.syncedAt < SYNC_TIMEOUT_MILLIS) {
                text.append("slave" + index++ + ":ip=" + client.name + ",port=" + PORT + ",state=online\r\n");
            }
        }
        return text.toString();
    }
}
