package dev.cinnabar.app;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;

/**
 * A few calls of {@code cli}, which the launcher runs once to record a start-up cache for it. The JVM loads all of a cache
 * as it starts, so one with the server in it would add half to each call. A mirror stands in for the server: a request
 * is also a well-formed reply.
 */
public final class ClientRehearsal {
    private ClientRehearsal() {}

    /** Standard input should be empty. The last call gets no proper reply, and fails once its classes have loaded. */
    public static void main(String[] args) throws IOException {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Thread.ofPlatform().daemon().start(() -> mirror(listener));
        for (String call : List.of("PING", "-n 1 -a any --no-raw -x ECHO", "--json", "--pipe")) {
            Main.run(List.of(("cli -p " + listener.getLocalPort() + " " + call).split(" ", -1)));
        }
    }

    private static void mirror(ServerSocket listener) {
        while (true) {
            try (Socket client = listener.accept()) {
                client.getInputStream().transferTo(client.getOutputStream());
            } catch (IOException gone) {
                // The next call has a connection of its own.
            }
        }
    }
}
