package dev.cinnabar.replication;

import dev.cinnabar.config.Config;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Requests;
import dev.cinnabar.net.Wire;
import dev.cinnabar.replication.RequestReader.Request;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/** The real state machines around {@link SimulatedData}. Its saved file and its primary's address outlive a crash. */
final class SimulatedServer {
    private record Saved(long hash, String id, long offset, int database) {}

    final Node node;
    SimulatedHost host;
    SimulatedData data;
    Replicator replicator;

    private Saved file;
    private Address configuredPrimary;

    SimulatedServer(Simulation simulation, String name, Config config, Map<SimulatedData.Place, Long> hashes) {
        node = simulation.network().add(name);
        node.start(() -> {
            host = new SimulatedHost(simulation, node, config);
            data = new SimulatedData(host, hashes);
            boot();
        });
    }

    Address address() {
        return new Address(node.host(), SimulatedHost.PORT);
    }

    /** REPLICAOF, where null is NO ONE. */
    void follow(SimulatedServer primary) {
        if (node.isUp() && !replicator.failover.isUnderWay()) {
            node.trace("REPLICAOF " + (primary == null ? "NO ONE" : primary.node));
            configuredPrimary = primary == null ? null : primary.address();
            if (primary == null) {
                replicator.promote();
            } else {
                replicator.follow(configuredPrimary);
            }
        }
    }

    void save() {
        History history = replicator.history;
        file = new Saved(data.hash, history.hasBacklog() ? history.id() : null, history.offset(), data.cut());
    }

    /** Runs what a command would, if the server is up. A refusal changes nothing. */
    void command(Runnable command) {
        try {
            if (node.isUp()) {
                command.run();
            }
        } catch (CommandException refusal) {
            node.trace(refusal.text());
        }
    }

    private void boot() {
        replicator = new Replicator(host, data);
        data.replicator = replicator;
        if (configuredPrimary != null) {
            replicator.follow(configuredPrimary);
        }
        if (file != null) {
            data.hash = file.hash;
            if (file.id != null) {
                replicator.restore(file.id, file.offset, file.database);
            }
        }
        node.listen(SimulatedHost.PORT, Session::new);
        node.every(Replicator.TICK_MILLIS, replicator::tick);
    }

    private final class Session implements Wire.Listener, Downlink.Outlet {
        private static final int WINDOW_BYTES = 600;

        private final Wire wire;
        private final RequestReader reader = new RequestReader();
        private final Downlink.Traits traits = new Downlink.Traits();
        private Downlink downlink;
        private boolean scheduled;
        private boolean open = true;

        Session(Wire wire) {
            this.wire = wire;
        }

        @Override
        public void received(ByteBuffer bytes) {
            reader.add(bytes);
            for (Request request = reader.next(); request != null; request = reader.next()) {
                try {
                    run(request);
                } catch (CommandException refusal) {
                    reply("-" + refusal.text());
                }
            }
        }

        @Override
        public void closed(String reason) {
            open = false;
            if (downlink != null) {
                replicator.downlinks.remove(downlink);
            }
        }

        @Override
        public void wake() {
            pumpAfter(0);
        }

        @Override
        public boolean hasSpoken() {
            return false;
        }

        @Override
        public void closeWhenSent() {
            close();
        }

        @Override
        public void close() {
            open = false;
            wire.close();
        }

        private void run(Request request) {
            if (request.word(0).equals("PSYNC")) {
                if (request.words().contains("FAILOVER")) {
                    replicator.takeOverFrom(request.word(1));
                }
                downlink = replicator.serve(traits, this, request.word(1), request.number(2) - 1);
                data.checkPlace();
            } else if (request.words().contains("ACK")) {
                replicator.acknowledge(downlink, request.number(2), 0);
            } else {
                traits.host = request.words().contains("ip-address") ? request.word(2) : traits.host;
                traits.port = SimulatedHost.PORT;
                traits.readsMarks = host.simulation.random().nextBoolean();
                traits.takesNewIds = true;
                reply("+OK");
            }
        }

        private void reply(String line) {
            wire.send(Requests.raw(line + "\r\n"));
        }

        private void pumpAfter(long millis) {
            if (!scheduled) {
                scheduled = true;
                node.after(millis, this::pump);
            }
        }

        private void pump() {
            scheduled = false;
            byte[] piece = new byte[300];
            try {
                for (int length = 1; open && length > 0; ) {
                    if (wire.unsentBytes() > WINDOW_BYTES) {
                        pumpAfter(20);
                        return;
                    }
                    length = downlink.fill(piece);
                    if (length > 0) {
                        wire.send(Arrays.copyOf(piece, length));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
