package dev.cinnabar.app.proxy.settings;

import dev.cinnabar.app.proxy.placement.Placement;

/**
 * One line of a pool's {@code servers}.
 *
 * @param name decides which keys the server holds, and is unique in the pool
 * @param endpoint in a Sentinel pool, only a first guess: the Sentinels know the primary by the name
 */
public record ServerSettings(String name, Endpoint endpoint, int weight) implements Placement.Member {
    private static final int MEMCACHED_PORT = 11_211;
    private static final String FORMS = "host:port:weight [name] or /socket:weight [name]";

    /** Throws {@link IllegalArgumentException} with the cause. */
    public static ServerSettings parse(String line) {
        int space = line.lastIndexOf(' ');
        String place = space < 0 ? line : line.substring(0, space);
        int colon = place.lastIndexOf(':');
        if (colon < 0 || space == line.length() - 1 || !(place.startsWith("/") || place.indexOf(':') < colon)) {
            throw new IllegalArgumentException("'" + line + "' is not of the form " + FORMS);
        }
        String address = place.substring(0, colon);
        Endpoint endpoint = Values.endpoint(address);
        int weight = Values.number(place.substring(colon + 1), "the weight", 1, Integer.MAX_VALUE);
        return new ServerSettings(
                space < 0 ? impliedName(address, endpoint) : line.substring(space + 1), endpoint, weight);
    }

    /** The colon after a socket's path is hashed by twemproxy too. */
    private static String impliedName(String address, Endpoint endpoint) {
        if (endpoint.isUnix()) {
            return address + ":";
        }
        return endpoint.port() == MEMCACHED_PORT ? address.substring(0, address.lastIndexOf(':')) : address;
    }

    /** A line that {@link #parse} reads as this. */
    @Override
    public String toString() {
        return endpoint + ":" + weight + " " + name;
    }
}
