package dev.cinnabar.cluster;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.cluster.bus.BusOptions;
import dev.cinnabar.cluster.bus.Contact;
import dev.cinnabar.cluster.bus.Host;
import dev.cinnabar.cluster.bus.Topology;
import dev.cinnabar.cluster.moves.Moves;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.ClusterSettings;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.SocketThread;
import dev.cinnabar.net.Wire;
import dev.cinnabar.replication.Replication;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A real server, as its place on the bus sees it. */
final class ServerHost implements Host, Dialer {
    private static final ClusterSettings SETTINGS = Settings.CLUSTER;
    private static final long ALIGNMENT_PATIENCE_MILLIS = 2;

    private final Cluster cluster;
    private final Server server;
    private final Config config;
    private final SocketThread thread;
    private final ClusterFile file;
    private final Alignment alignment;
    private final Replication replication;
    private final RandomGenerator random = new SecureRandom();
    private final int busPort;

    ServerHost(Cluster cluster, SocketThread thread, ClusterFile file, int busPort) {
        this.cluster = cluster;
        this.thread = thread;
        this.file = file;
        this.busPort = busPort;
        server = cluster.server;
        config = server.config();
        alignment = cluster.alignment;
        replication = Replication.of(server);
    }

    /** Not the server's clock: a host program that moves that forward does not mean the other nodes to seem dead. */
    @Override
    public long now() {
        return System.currentTimeMillis();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public BusOptions options() {
        long timeout = Math.min(config.get(SETTINGS.nodeTimeout), Integer.MAX_VALUE);
        long validity = config.get(SETTINGS.validityFactor);
        long primaryPingMillis = 1000L * config.get(Settings.REPLICATION.pingPeriod);
        return new BusOptions(
                new Contact(
                        config.get(SETTINGS.announceIp),
                        orElse(SETTINGS.announcePort, config.get(Settings.PORT)),
                        orElse(SETTINGS.announceTlsPort, config.get(Settings.TLS.port)),
                        orElse(SETTINGS.announceBusPort, busPort)),
                config.get(SETTINGS.hostname),
                config.get(SETTINGS.humanName),
                config.get(Settings.TLS.cluster),
                timeout,
                config.get(SETTINGS.pingInterval) == 0 ? timeout / 2 : config.get(SETTINGS.pingInterval),
                validity == 0 ? Long.MAX_VALUE : primaryPingMillis + (validity + 1) * timeout,
                config.get(SETTINGS.noFailover),
                config.get(SETTINGS.allowReplicaMigration),
                config.get(SETTINGS.migrationBarrier),
                config.get(SETTINGS.requireFullCoverage),
                config.get(SETTINGS.linkLimit));
    }

    private int orElse(Setting<Integer> announced, int port) {
        return config.get(announced) == 0 ? port : config.get(announced);
    }

    @Override
    public Dialer dialer() {
        return this;
    }

    @Override
    public Wire dial(Address address, Wire.Listener listener) {
        SharedWire wire = new SharedWire(cluster, thread);
        wire.reportTo(listener);
        thread.execute(() -> wire.attach(thread.dialer().dial(address, wire)));
        return wire;
    }

    @Override
    public void resolve(String host, Consumer<Optional<String>> answer) {
        thread.execute(() -> thread.dialer().resolve(host, found -> cluster.turn(_ -> answer.accept(found))));
    }

    @Override
    public void after(long millis, Runnable task) {
        thread.executeAfter(millis, () -> cluster.turn(_ -> task.run()));
    }

    @Override
    public void log(String message) {
        server.log().log(System.Logger.Level.INFO, message);
    }

    @Override
    public void logDetail(String message) {
        server.log().log(System.Logger.Level.DEBUG, message);
    }

    @Override
    public void save(Topology topology) {
        file.save(topology);
    }

    @Override
    public void changed() {
        if (alignment.request()) {
            thread.executeAfter(ALIGNMENT_PATIENCE_MILLIS, alignment::redirectMeanwhile);
        }
    }

    @Override
    public long replicationOffset() {
        return replication.offset();
    }

    @Override
    public long millisSincePrimarySpoke() {
        return replication.millisSincePrimarySpoke();
    }

    /** A replica must not stand while another node may claim some of the slots that it would win. */
    @Override
    public void pauseWrites(Runnable paused) {
        server.roam(workspace -> {
            workspace.keys().guard().requireAll();
            server.pause().holdWrites(this, true);
            Moves.of(server).afterHandover(() -> after(0, paused));
        });
    }

    @Override
    public void resumeWrites() {
        cluster.resumeWrites(this);
    }

    @Override
    public void published(Slice channel, Slice message, boolean toShard) {
        cluster.messages.add(channel, message, toShard);
    }
}
