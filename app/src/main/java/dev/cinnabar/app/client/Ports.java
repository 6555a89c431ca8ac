package dev.cinnabar.app.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports for the servers that a tool starts, where a setting cannot ask the system to pick one. */
public final class Ports {
    private Ports() {}

    /** One that was free on loopback a moment ago. */
    public static int free() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
