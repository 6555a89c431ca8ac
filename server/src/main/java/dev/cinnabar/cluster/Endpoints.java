package dev.cinnabar.cluster;

import dev.cinnabar.commands.Client;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import org.jspecify.annotations.Nullable;

/** Names nodes to one client: by {@code cluster-preferred-endpoint-type}, and with the port of its kind of connection. */
final class Endpoints {
    final String type;
    final boolean tls;

    Endpoints(Config config, Client client) {
        type = config.get(Settings.CLUSTER.endpointType);
        tls = client.link().isTls();
    }

    /** Null if the client is to keep to the host that it knows. */
    @Nullable
    String host(Routing.Destination node) {
        return switch (type) {
            case "ip" -> node.contact().ip();
            case "hostname" -> node.hostname().isEmpty() ? "?" : node.hostname();
            default -> null;
        };
    }

    String redirection(String code, int slot, Routing.Destination node) {
        String host = host(node);
        return code + " " + slot + " " + (host == null ? "" : host) + ":"
                + node.contact().port(tls);
    }
}
