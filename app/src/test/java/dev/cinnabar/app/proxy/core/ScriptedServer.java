package dev.cinnabar.app.proxy.core;

import dev.cinnabar.app.proxy.Talk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** A socket whose connections a test answers by hand. A request reads as an array of its words. */
final class ScriptedServer implements AutoCloseable {
    private final ServerSocket socket;
    private final List<Talk> connections = new ArrayList<>();

    ScriptedServer() throws IOException {
        socket = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());
        socket.setSoTimeout(30_000);
    }

    int port() {
        return socket.getLocalPort();
    }

    Talk accept() throws IOException {
        connections.add(new Talk(socket.accept()));
        return connections.getLast();
    }

    @Override
    public void close() throws IOException {
        connections.forEach(Talk::close);
        socket.close();
    }
}
