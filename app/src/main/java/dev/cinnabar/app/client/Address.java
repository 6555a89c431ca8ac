package dev.cinnabar.app.client;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens. A Unix socket has its path for a host, and no port. */
public record Address(String host, int port) {
    static final int LAST_PORT = 65_535;
    private static final int NO_PORT = -1;

    /** A bus port after "@" is allowed, so that addresses can be copied from CLUSTER NODES. */
    private static final Pattern FORM = Pattern.compile("\\[?([^\\[\\]@]*)]?:(\\d{1,5})(@.*)?");

    public static Address parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > LAST_PORT) {
            throw new ToolException("'" + text + "' is not an address of the form host:port");
        }
        return new Address(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    public static Address ofUnixSocket(String path) {
        return new Address(path, NO_PORT);
    }

    /** Of a node that this one names. An empty host, or "?", stands for this one's. */
    public Address leadingTo(String otherHost, int otherPort) {
        String own = isUnixSocket() ? "localhost" : host;
        return new Address(otherHost.isEmpty() || otherHost.equals("?") ? own : otherHost, otherPort);
    }

    public boolean isUnixSocket() {
        return port == NO_PORT;
    }

    @Override
    public String toString() {
        return isUnixSocket() ? host : host + ":" + port;
    }
}
