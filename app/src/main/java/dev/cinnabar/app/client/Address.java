package dev.cinnabar.app.client;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens. */
public record Address(String host, int port) {
    /** A bus port after "@" is allowed, so that addresses can be copied from CLUSTER NODES. */
    private static final Pattern FORM = Pattern.compile("\\[?([^\\[\\]@]*)]?:(\\d{1,5})(@.*)?");

    public static Address parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
            throw new ToolException("'" + text + "' is not an address of the form host:port");
        }
        return new Address(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
