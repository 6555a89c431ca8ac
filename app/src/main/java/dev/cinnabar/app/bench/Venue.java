package dev.cinnabar.app.bench;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.ServerInfo;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A server under test, or the primaries of a cluster. It need not have INFO, which proxies often lack. */
final class Venue implements AutoCloseable {
    private final Target entrance;
    private final boolean isCluster;
    private final List<Share> shares;

    /** To those servers that answer INFO. */
    private final List<Pipeline> informants = new ArrayList<>();

    Venue(Target entrance, boolean isCluster) {
        this.entrance = entrance;
        this.isCluster = isCluster;
        shares = isCluster ? Share.ofCluster(entrance) : List.of(Share.whole(entrance));
    }

    /** Connects. Throws if a run could harm the server's data, or disturb its users without leave. */
    void inspect(boolean mayHoldData) {
        for (Share share : shares) {
            String server = share.target().address().toString();
            ServerInfo info = introduce(share);
            require(isCluster || info.number("cluster_enabled") != 1, server + " is in a cluster; give --cluster");
            if (info.hasSection("Keyspace") && info.keys() == 0) {
                continue;
            }
            String finding = info.keys() > 0 ? " holds keys" : " does not tell whether it holds keys";
            require(mayHoldData, server + finding + "; give --beside-data to load it all the same");
            require(
                    !(info.number("maxmemory") > 0),
                    server + " has a maxmemory, at which it would evict its keys or refuse its clients' writes");
        }
    }

    List<Share> shares() {
        return shares;
    }

    List<Share> sharesWithAnyOf(long elements) {
        return shares.stream().filter(share -> share.holdsAnyOf(elements)).toList();
    }

    String name() {
        String product =
                informants.isEmpty() ? "Server" : info(informants.getFirst()).product();
        return product + " at " + entrance.address();
    }

    /** Over all the servers; NaN unless each gives the figure. */
    double total(ToDoubleFunction<ServerInfo> figure) {
        return informants.size() < shares.size()
                ? Double.NaN
                : informants.stream().map(Venue::info).mapToDouble(figure).sum();
    }

    @Override
    public void close() {
        informants.forEach(Pipeline::close);
    }

    private ServerInfo introduce(Share share) {
        Pipeline pipeline = new Pipeline(share.target());
        informants.add(pipeline);
        pipeline.ask("PING"); // So that the lack of a password is not taken for the lack of INFO.
        try {
            return info(pipeline);
        } catch (ToolException unknownCommand) {
            informants.removeLast().close();
            return new ServerInfo("");
        }
    }

    private static ServerInfo info(Pipeline pipeline) {
        return new ServerInfo(pipeline.ask("INFO"));
    }
}
