package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server and database that a program's options name. */
public record Target(Dialer dialer, Address address, int database) {
    private static final Flag HOST = new Flag("-h <host>", "The server's host (default 127.0.0.1).");
    private static final Flag PORT = new Flag("-p <port>", "Its port (default 6379).");
    private static final Flag SOCKET = new Flag("-s <path>", "Its Unix socket, in place of those.");
    private static final Flag DATABASE = new Flag("-n <number>", "The database (default 0).");
    private static final Flag URI =
            new Flag("-u <uri>", "redis://[[user:]password@]host[:port][/database]; rediss:// for TLS.");

    static final List<Flag> FLAGS = List.of(HOST, PORT, SOCKET, DATABASE, URI);

    private static final int DEFAULT_PORT = 6379;
    private static final String URI_FORM = "(?i)(?:redis|valkey)(?<tls>s)?://"
            + "(?:(?:(?<user>[^:]*):)?(?<password>.*)@)?"
            + "(?:\\[(?<ip>[^]]+)]|(?<host>[^:/]*))(?::(?<port>\\d+))?(?:/(?<database>\\d*))?";

    public static Target of(Flags flags) {
        expandUri(flags);
        String socket = flags.text(SOCKET);
        UsageException.require(socket == null || !flags.has(ConnectionOptions.USES_TLS), "a Unix socket has no TLS");
        Address address = socket != null
                ? Address.ofUnixSocket(socket)
                : new Address(flags.text(HOST, "127.0.0.1"), flags.number(PORT, 1, Address.LAST_PORT, DEFAULT_PORT));
        int database = flags.number(DATABASE, 0, Integer.MAX_VALUE, 0);
        return new Target(ConnectionOptions.dialer(flags), address, database);
    }

    /** Turns a URI into the options that it stands for, but for those that were given on their own. */
    public static void expandUri(Flags flags) {
        String uri = flags.text(URI);
        if (uri == null) {
            return;
        }
        Matcher parts = Pattern.compile(URI_FORM).matcher(uri);
        // The URI is not quoted, as it may hold a password.
        UsageException.require(parts.matches(), "-u takes redis://[[user:]password@]host[:port][/database]");
        supply(flags, ConnectionOptions.USES_TLS, parts.group("tls"));
        supply(flags, ConnectionOptions.USER, parts.group("user"));
        supply(flags, ConnectionOptions.PASSWORD, parts.group("password"));
        supply(flags, HOST, parts.group("ip"));
        supply(flags, HOST, parts.group("host"));
        supply(flags, PORT, parts.group("port"));
        supply(flags, DATABASE, parts.group("database"));
    }

    public Target at(Address other) {
        return new Target(dialer, other, database);
    }

    public Target as(Login login) {
        return new Target(dialer.as(login), address, database);
    }

    public Target in(int otherDatabase) {
        return new Target(dialer, address, otherDatabase);
    }

    /** Sends nothing but the login and the choice of a database, if there are any. */
    public Connection connect() {
        Connection connection = dialer.open(address);
        return database == 0 ? connection : connection.begin("SELECT", database);
    }

    private static void supply(Flags flags, Flag flag, @Nullable String encoded) {
        if (encoded == null || encoded.isEmpty() || flags.has(flag)) {
            return;
        }
        try {
            flags.put(flag, URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new UsageException("a % in a URI needs two hexadecimal digits");
        }
    }
}
