package dev.cinnabar.engine;

import dev.cinnabar.cluster.Cluster;
import dev.cinnabar.cluster.bus.BusOptions;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import io.netty.channel.Channel;

/** The sockets of the cluster's bus, and their thread. */
final class Bus {
    private final Server server;
    private final Config config;
    private final Transport transport;
    private final DialingLoop sockets;
    private volatile boolean started;

    Bus(Server server, Transport transport) {
        this.server = server;
        this.transport = transport;
        config = server.config();
        sockets = DialingLoop.create(server, transport, "cinnabar-bus");
    }

    Thread thread() {
        return sockets.loop().thread();
    }

    /** Unless {@code cluster-port} is set, the bus of a server on a port that the system picked has such a port too. */
    void open(Listeners listeners, boolean onFreePort) {
        int port = config.get(Settings.CLUSTER.port);
        if (port == 0 && !onFreePort) {
            port = config.get(config.get(Settings.TLS.cluster) ? Settings.TLS.port : Settings.PORT)
                    + BusOptions.BUS_PORT_OFFSET;
        }
        if (port > Character.MAX_VALUE) {
            throw new ConfigException(
                    "The port of the cluster's bus is 10,000 above the clients', which must therefore be"
                            + " 55535 or less. Or set cluster-port.");
        }
        Cluster.of(server).start(sockets, listeners.openOther(port, this::receive));
        started = true;
    }

    private void receive(Channel channel) {
        if (!started) {
            channel.unsafe().closeForcibly(); // The node will call again.
            return;
        }
        if (config.get(Settings.TLS.cluster)) {
            channel.pipeline().addLast(server.tls().acceptingNode(Runnable::run));
        }
        transport.keepAlive(channel, Math.clamp(config.get(Settings.CLUSTER.nodeTimeout) / 500, 1, 3600));
        SocketWire.adopt(sockets.loop(), channel, Cluster.of(server)::accept);
    }
}
