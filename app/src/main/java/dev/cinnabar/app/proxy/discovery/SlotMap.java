package dev.cinnabar.app.proxy.discovery;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.Endpoint;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Who serves a Cluster's slots, as one of its nodes sees it. Equal views are equal maps. */
public record SlotMap(List<Range> ranges) {
    /** Both ends are included. */
    public record Range(int first, int last, Endpoint primary, List<Endpoint> replicas) {}

    /** From the reply to CLUSTER SLOTS, which leaves out the replicas that have failed. */
    static SlotMap parse(Reply slots, Endpoint asked) {
        ToolException.require(!slots.items().isEmpty(), asked + " knows of no node with slots");
        return new SlotMap(slots.items().stream()
                .map(range -> range(range.items(), asked))
                .sorted(Comparator.comparingInt(Range::first))
                .toList());
    }

    /** The primaries first. */
    public List<Endpoint> nodes() {
        return Stream.concat(primaries().stream(), ranges.stream().flatMap(range -> range.replicas().stream()))
                .distinct()
                .toList();
    }

    /** In an order that does not depend on their slots. */
    public List<Endpoint> primaries() {
        return ranges.stream()
                .map(Range::primary)
                .distinct()
                .sorted(Comparator.comparing(Endpoint::toString))
                .toList();
    }

    /** A node that does not know how it is reached gives no host, and means the one by which it was asked. */
    public static Endpoint endpoint(String host, int port, String askedHost) {
        return new Endpoint(new Address(askedHost, port).leadingTo(host, port).host(), port);
    }

    private static Range range(List<Reply> fields, Endpoint asked) {
        List<Endpoint> nodes = fields.subList(2, fields.size()).stream()
                .map(Reply::items)
                .map(node -> endpoint(
                        node.get(0).text(), (int) node.get(1).number(), asked.isUnix() ? "localhost" : asked.host()))
                .toList();
        List<Endpoint> replicas = nodes.stream()
                .skip(1)
                .sorted(Comparator.comparing(Endpoint::toString))
                .toList();
        return new Range((int) fields.get(0).number(), (int) fields.get(1).number(), nodes.getFirst(), replicas);
    }
}
