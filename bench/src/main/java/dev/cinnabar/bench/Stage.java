package dev.cinnabar.bench;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.bench.Draw;
import dev.cinnabar.app.bench.Load;
import dev.cinnabar.app.bench.Pipeline;
import dev.cinnabar.app.bench.Share;
import dev.cinnabar.app.bench.Template;
import dev.cinnabar.app.client.StopSignal;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.stats.Histogram;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One product, set up for every {@link Route} on the first core: a server, a cluster, and a proxy for the server. */
final class Stage implements AutoCloseable {
    /** A rewrite's child process would escape the clock, and subscribers share their core with the load. */
    static final String SETTINGS =
            "save \"\"\nauto-aof-rewrite-percentage 0\nclient-output-buffer-limit pubsub 0 0 0\n";

    private static final double LATENCY_PERCENTILE = 99.9;

    private static final Pattern BACKLOG = Pattern.compile("(send-buffer-used | omem=)\\d{5}");

    /** Where a route's requests go, which server has its data, and whose time counts. */
    private record Entrance(Target target, int serverPort, CpuClock clock) {}

    /** Connections stay open from one trial to the next, as an application's do. */
    private record Crowd(Target target, int connections, boolean isPaced) {}

    private record Holding(int serverPort, Mix mix) {}

    private final Servers servers;
    private final StopSignal stop;
    private final @Nullable InProcess embedded;
    private final Map<Route, Entrance> entrances = new HashMap<>();
    private final Map<Crowd, Load> loads = new HashMap<>();
    private final Set<Holding> holdings = new HashSet<>();
    private final List<Pipeline> subscribers = new ArrayList<>();

    /** Without an embedded server, that route is one more socket. */
    Stage(Servers servers, Product product, Certificate certificate, @Nullable InProcess embedded, StopSignal stop)
            throws IOException {
        this.servers = servers;
        this.embedded = embedded;
        this.stop = stop;
        List<String> program = Servers.onFirstCore(product.server());
        int tlsPort = Servers.freePort();
        int port = servers.launch(program, SETTINGS + certificate.settings(tlsPort), List.of());
        CpuClock clock = new CpuClock(servers.process(port));
        for (Route route : Route.values()) {
            entrances.put(route, new Entrance(Servers.target(port), port, clock));
        }
        entrances.put(Route.TLS, new Entrance(certificate.target(tlsPort), port, clock));
        entrances.put(Route.CLUSTER, startClusterNode(program));
        int proxy = product.startProxy(servers, true, List.of(port));
        entrances.put(
                Route.PROXY,
                new Entrance(Servers.target(proxy), port, new CpuClock(servers.process(proxy), servers.process(port))));
        if (embedded != null) {
            entrances.put(Route.EMBEDDED, new Entrance(Servers.target(embedded.port()), embedded.port(), clock));
        }
    }

    /** Gives the route's server the trial's data and subscribers, unless it has them. */
    void prepare(Trial trial) {
        Mix mix = trial.mix();
        int port = entrance(trial).serverPort;
        if (!holdings.add(new Holding(port, mix))) {
            return;
        }
        if (!mix.fill().isEmpty()) {
            try (Pipeline pipeline = Servers.connect(port)) {
                new Draw(mix.stock(), Share.whole(Servers.target(port)), 0)
                        .fill(new Template(mix.fill()), pipeline, 0, mix.stock().size());
            }
        }
        for (int count = 0; count < mix.subscribers(); count++) {
            subscribers.add(Servers.connect(port));
            subscribers.getLast().ask("SUBSCRIBE " + mix.channel());
            subscribers.getLast().ignoreInput();
        }
    }

    /** Starts the append-only files afresh, so that they do not fill the disk. */
    void restartLogs() throws IOException {
        for (int port : holdings.stream().map(Holding::serverPort).distinct().toList()) {
            Servers.ask(port, "CONFIG SET appendonly no");
            Servers.ask(port, "CONFIG SET appendonly yes appendfsync everysec");
            Servers.await("the log has its base", () -> {
                String info = Servers.ask(port, "INFO persistence");
                return info.contains("aof_rewrite_in_progress:0") && info.contains("aof_rewrite_scheduled:0");
            });
        }
    }

    /**
     * Returns commands a second: of CPU time, but of wall time for the embedded route. For a trial of latency it is the
     * percentile's inverse, so that more is better there too.
     */
    double measure(Trial trial, Duration time) throws IOException {
        Load.Batch batch =
                new Load.Batch(template(trial), trial.repeats(), trial.mix().stock());
        if (trial.rate() > 0) {
            Histogram latencies = new Histogram();
            load(trial).pace(batch, time, trial.rate(), latencies);
            return 1e9 / (double) latencies.percentileNanos(LATENCY_PERCENTILE);
        }
        boolean isEmbedded = trial.route() == Route.EMBEDDED;
        Load load = load(trial);
        CpuClock clock = entrance(trial).clock;
        long before = isEmbedded ? System.nanoTime() : clock.nanos();
        long requests = isEmbedded && embedded != null ? embedded.flood(batch, time) : load.flood(batch, time, 1);
        awaitMessages(trial);
        long nanos = (isEmbedded ? System.nanoTime() : clock.nanos()) - before;
        checkSubscribers(trial);
        long runs = requests / batch.template().commandCount();
        return 1e9 * (double) runs * trial.commandCount() / (double) nanos;
    }

    @Override
    public void close() {
        loads.values().forEach(Load::close);
        subscribers.forEach(Pipeline::close);
    }

    /** It has all the slots. A second node is there to be sent what is published, and its time does not count. */
    private Entrance startClusterNode(List<String> program) throws IOException {
        String settings = SETTINGS + "cluster-enabled yes\ncluster-port ";
        int port = servers.launch(program, settings + Servers.freePort(), List.of());
        int otherBusPort = Servers.freePort();
        int other = servers.launch(program, settings + otherBusPort, List.of());
        Servers.ask(port, "CLUSTER ADDSLOTSRANGE 0 16383");
        Servers.ask(port, "CLUSTER MEET 127.0.0.1 " + other + " " + otherBusPort);
        Servers.await(
                "the nodes have met", () -> Servers.ask(other, "CLUSTER NODES").contains("0-16383"));
        Servers.await("the node serves", () -> Servers.ask(port, "CLUSTER INFO").contains("cluster_state:ok"));
        return new Entrance(Servers.target(port), port, new CpuClock(servers.process(port)));
    }

    private Entrance entrance(Trial trial) {
        return requireNonNull(entrances.get(trial.route()));
    }

    private Template template(Trial trial) {
        String commands = trial.mix().commands();
        return new Template(
                switch (trial.route()) {
                    case MULTI -> "MULTI ; " + commands + " ; EXEC";
                    case SCRIPT -> {
                        Script script = Script.of(commands);
                        String digest = Servers.ask(entrance(trial).serverPort, "SCRIPT LOAD " + script.source());
                        yield "EVALSHA " + digest + " " + script.arguments();
                    }
                    case SOCKET, TLS, CLUSTER, PROXY, EMBEDDED -> commands;
                });
    }

    private Load load(Trial trial) {
        return loads.computeIfAbsent(
                new Crowd(entrance(trial).target, trial.connections(), trial.rate() > 0), crowd -> {
                    Load load = new Load(stop);
                    load.connect(List.of(Share.whole(crowd.target)), crowd.connections);
                    return load;
                });
    }

    /** PUBLISH may be answered long before a node or an embedded server has sent the message on, which belongs to this trial. */
    private void awaitMessages(Trial trial) throws IOException {
        boolean isNode = trial.route() == Route.CLUSTER;
        if ((isNode || trial.route() == Route.EMBEDDED) && trial.mix().subscribers() > 0) {
            String question = isNode ? "CLUSTER LINKS" : "CLIENT LIST TYPE pubsub";
            try (Pipeline server = Servers.connect(entrance(trial).serverPort)) {
                Servers.await(
                        "the messages have gone out",
                        () -> !BACKLOG.matcher(server.ask(question)).find());
            }
        }
    }

    private void checkSubscribers(Trial trial) {
        Mix mix = trial.mix();
        if (mix.subscribers() > 0) {
            String counted = Servers.ask(entrance(trial).serverPort, "PUBSUB NUMSUB " + mix.channel());
            ToolException.require(counted.endsWith(" " + mix.subscribers()), "a subscriber was dropped");
        }
    }
}
