package dev.cinnabar.app.client;

import dev.cinnabar.tls.ClientTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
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

    public Connection dial(Address address) {
        Connection connection;
        try {
            connection = connect(address);
        } catch (UnknownHostException e) {
            throw new ToolException("cannot connect to " + address + ": no such host");
        } catch (IOException e) {
            throw new ToolException("cannot connect to " + address, e);
        }
        try {
            login.greet(connection);
            connection.setPatience(PATIENCE);
            return connection;
        } catch (ToolException e) {
            connection.close();
            throw e;
        }
    }

    private Connection connect(Address address) throws IOException {
        int millis = Math.toIntExact(timeout.toMillis());
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(address.host(), address.port()), millis);
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout(millis);
            return new Connection(address, tls == null ? socket : tls.secure(socket, address.host()));
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
