package dev.cinnabar.app.client;

import dev.cinnabar.tls.ClientTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections.
 *
 * @param timeout for connecting and logging in; zero for no limit
 */
public record Dialer(Login login, @Nullable ClientTls tls, Duration timeout) {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    public Dialer as(Login other) {
        return new Dialer(other, tls, timeout);
    }

    /** Also shows that the server answers. */
    public Connection dial(Address address) {
        return dial(address, login.password() == null);
    }

    /** Sends nothing but the login, if there is one. */
    Connection open(Address address) {
        return dial(address, false);
    }

    private Connection dial(Address address, boolean pings) {
        Connection connection;
        try {
            connection = new Connection(address, address.isUnixSocket() ? new UnixWire(address.host()) : tcp(address));
        } catch (UnknownHostException e) {
            throw new ToolException("cannot connect to " + address + ": no such host");
        } catch (IOException | InvalidPathException e) {
            throw new ToolException("cannot connect to " + address, e);
        }
        try {
            connection.setPatience(timeout);
            login.present(connection);
            if (pings) {
                connection.attempt("PING");
            }
            connection.setPatience(PATIENCE);
            return connection;
        } catch (ToolException e) {
            connection.close();
            throw e;
        }
    }

    private Wire tcp(Address address) throws IOException {
        int millis = Math.toIntExact(timeout.toMillis());
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(new InetSocketAddress(address.host(), address.port()), millis);
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout(millis);
            return new Wire.Tcp(tls == null ? socket : tls.secure(socket, address.host()));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
