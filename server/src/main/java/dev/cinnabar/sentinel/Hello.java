package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The message by which a sentinel makes itself known, and spreads its view of a group: eight fields between commas. */
record Hello(Address sender, String id, long epoch, String group, Address primary, long configEpoch) {
    static final String CHANNEL = "__sentinel__:hello";
    private static final int FIELDS = 8;

    static Hello of(Group group, String localHost) {
        Sentinel sentinel = group.sentinel;
        String host = sentinel.options.text(Option.ANNOUNCE_IP);
        int port = (int) sentinel.options.number(Option.ANNOUNCE_PORT);
        Address primary = group.announced().address;
        return new Hello(
                new Address(host.isEmpty() ? localHost : host, port == 0 ? sentinel.environment.port() : port),
                sentinel.id,
                sentinel.epoch(),
                group.name,
                new Address(sentinel.names.shown(primary), primary.port()),
                group.configEpoch);
    }

    /** Returns null if it is malformed. Any further commas belong to the group's name. */
    static @Nullable Hello parse(String text) {
        List<String> fields = List.of(text.split(",", -1));
        int end = fields.size();
        if (end < FIELDS) {
            return null;
        }
        long port = Option.numberOf(fields.get(1));
        long epoch = Option.numberOf(fields.get(3));
        long primaryPort = Option.numberOf(fields.get(end - 2));
        long configEpoch = Option.numberOf(fields.getLast());
        if (!Names.isPort(port)
                || !Sentinel.isId(fields.get(2))
                || !Names.isPort(primaryPort)
                || epoch < 0
                || configEpoch < 0) {
            return null;
        }
        return new Hello(
                new Address(fields.getFirst(), (int) port),
                fields.get(2),
                epoch,
                String.join(",", fields.subList(4, end - 3)),
                new Address(fields.get(end - 3), (int) primaryPort),
                configEpoch);
    }

    @Override
    public String toString() {
        return sender.host() + "," + sender.port() + "," + id + "," + epoch + "," + group + "," + primary.host() + ","
                + primary.port() + "," + configEpoch;
    }
}
