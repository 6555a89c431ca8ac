package dev.cinnabar.cluster.bus;

import dev.cinnabar.net.Address;

/** Where a node listens. A port that is not open is 0, and an address that is not known yet is empty. */
public record Contact(String ip, int tcpPort, int tlsPort, int busPort) {
    static final Contact NOWHERE = new Contact("", 0, 0, 0);

    /** Packets and files name the port that nodes use between them first, and then the other. */
    static Contact of(String ip, int mainPort, int otherPort, int busPort, boolean tls) {
        return tls ? new Contact(ip, otherPort, mainPort, busPort) : new Contact(ip, mainPort, otherPort, busPort);
    }

    public int port(boolean tls) {
        return tls ? tlsPort : tcpPort;
    }

    Contact withIp(String newIp) {
        return new Contact(newIp, tcpPort, tlsPort, busPort);
    }

    Address bus() {
        return new Address(ip, busPort);
    }
}
