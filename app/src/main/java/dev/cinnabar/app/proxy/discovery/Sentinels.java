package dev.cinnabar.app.proxy.discovery;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.discovery.Reports.Group;
import dev.cinnabar.app.proxy.settings.Endpoint;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a pool's Sentinels say of the groups that they watch. Each is asked on its own thread, so that a silent one
 * delays nothing: every few seconds, and at once when it announces a change. {@link Reports} decides whom to believe.
 */
public final class Sentinels implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofSeconds(3);
    private static final List<String> SUBSCRIPTION =
            List.of("SUBSCRIBE", "+switch-master", "+promoted-slave", "+sdown", "-sdown", "+slave", "+monitor");

    private final Caller caller;
    private final boolean wantsReplicas;
    private final Runnable changed;
    private final List<Lookout> askers = new ArrayList<>();
    private final List<Lookout> listeners = new ArrayList<>();
    private final Reports reports;

    /** By primary, from the latest report, since that of a Sentinel which has died would never change. */
    private final Map<Endpoint, Integer> heirs = new HashMap<>();

    /** A change is announced on one of its own threads. */
    public Sentinels(PoolSettings pool, Logger log, Runnable changed) {
        caller = Caller.ofSentinels(pool);
        wantsReplicas = pool.discovery().replicaReads();
        this.changed = changed;
        reports = new Reports(pool.discovery().sentinels());
        for (Endpoint sentinel : pool.discovery().sentinels()) {
            String subject = "Pool " + pool.name() + " cannot ";
            Lookout asker = new Lookout(subject + "ask a Sentinel", PERIOD, log, () -> ask(sentinel));
            askers.add(asker);
            listeners.add(new Lookout(subject + "listen to a Sentinel", PERIOD, log, () -> listen(sentinel, asker)));
        }
    }

    /** Before it starts: takes over the reports of the Sentinels that both have, in case they do not answer now. */
    public void remember(Sentinels earlier) {
        synchronized (earlier) {
            reports.remember(earlier.reports);
            heirs.putAll(earlier.heirs);
        }
    }

    /** Returns once each has answered or failed to. */
    public void start() {
        askers.forEach(Lookout::start);
        listeners.forEach(Lookout::start);
        askers.forEach(Lookout::awaitFirstLook);
    }

    public void hurry() {
        askers.forEach(Lookout::hurry);
    }

    public boolean knows(ServerSettings server) {
        return group(server).isPresent();
    }

    /** Whether its name is unknown, and not for want of an answer. */
    public synchronized boolean disown(ServerSettings server) {
        return reports.anyAnswers() && !knows(server);
    }

    /** With its primary's address, or as it is if no Sentinel knows its name. */
    public ServerSettings locate(ServerSettings server) {
        return group(server)
                .map(group -> new ServerSettings(server.name(), group.primary(), server.weight()))
                .orElse(server);
    }

    /** Those that are up and in step with the primary. None unless the pool reads from replicas. */
    public List<Endpoint> replicasOf(ServerSettings server) {
        return group(server).map(Group::replicas).orElse(List.of());
    }

    /**
     * How many replicas must have a write, for it to outlast a failover: none in a pool without Sentinels. Throws {@link
     * ToolException} if the server is not known to be its group's primary.
     */
    public synchronized int heirsOf(ServerSettings server) {
        if (!reports.hasSentinels()) {
            return 0;
        }
        ToolException.require(
                knows(server) && locate(server).equals(server),
                "the Sentinels do not name " + server.endpoint() + " as the primary of '" + server.name() + "'");
        return heirs.getOrDefault(server.endpoint(), 0);
    }

    @Override
    public void close() {
        askers.forEach(Lookout::close);
        listeners.forEach(Lookout::close);
    }

    private synchronized Optional<Group> group(ServerSettings server) {
        return reports.group(server.name());
    }

    private void ask(Endpoint sentinel) {
        Map<String, Group> report;
        try {
            report = caller.ask(sentinel, this::report);
        } catch (RuntimeException e) {
            if (fileSilence(sentinel)) {
                changed.run();
            }
            throw e;
        }
        if (file(sentinel, report)) {
            changed.run();
        }
    }

    private synchronized boolean fileSilence(Endpoint sentinel) {
        return reports.failed(sentinel, System.nanoTime());
    }

    private synchronized boolean file(Endpoint sentinel, Map<String, Group> report) {
        report.values().forEach(group -> heirs.put(group.primary(), group.heirs()));
        return reports.answered(sentinel, report);
    }

    /** In a failover, MASTERS has the new epoch before the new address. So the address is asked for apart, and last. */
    private Map<String, Group> report(Connection sentinel) {
        Map<String, Group> report = new HashMap<>();
        for (Reply master : sentinel.call("SENTINEL", "MASTERS").items()) {
            String name = master.field("name").text();
            List<Reply> listed = sentinel.call("SENTINEL", "REPLICAS", name).items();
            List<Reply> address =
                    sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name).items();
            Endpoint primary = endpoint(address.get(0), address.get(1));
            long epoch = Long.parseLong(master.field("config-epoch").text());
            List<Reply> up = listed.stream()
                    .filter(replica -> !replica.field("flags").text().contains("s_down")
                            && !endpointOf(replica).equals(primary))
                    .toList();
            report.put(name, new Group(epoch, primary, wantsReplicas ? inStep(up) : List.of(), up.size()));
        }
        return report;
    }

    private static List<Endpoint> inStep(List<Reply> replicas) {
        return replicas.stream()
                .filter(replica -> replica.field("flags").text().equals("slave")
                        && replica.field("master-link-status").text().equals("ok"))
                .map(Sentinels::endpointOf)
                .sorted(Comparator.comparing(Endpoint::toString))
                .toList();
    }

    private static Endpoint endpointOf(Reply replica) {
        return endpoint(replica.field("ip"), replica.field("port"));
    }

    private static Endpoint endpoint(Reply host, Reply port) {
        return new Endpoint(host.text(), Integer.parseInt(port.text()));
    }

    private void listen(Endpoint sentinel, Lookout asker) {
        try (Connection connection = caller.dial(sentinel)) {
            connection.call(SUBSCRIPTION.toArray());
            connection.setPatience(Duration.ZERO);
            while (!Thread.currentThread().isInterrupted()) {
                asker.hurry();
                connection.receive();
            }
        }
    }
}
