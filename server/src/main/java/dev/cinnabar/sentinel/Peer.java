package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;

/** Another sentinel of a group, and what it last said about the primary. All its groups share one link to it. */
final class Peer extends Instance {
    final String id;
    private final Pulse pulse;
    long heardAt;

    long askedAt;
    long answeredAt;
    boolean findsPrimaryDown;
    Vote vote = Vote.NONE;

    Peer(Group group, String id, Address address) {
        super(group, address);
        this.id = id;
        pulse = sentinel.peerLinks.acquire(id, address);
        heardAt = clock.now();
    }

    @Override
    Pulse pulse() {
        return pulse;
    }

    @Override
    String type() {
        return "sentinel";
    }

    @Override
    String name() {
        return id;
    }

    @Override
    void poll() {
        if (address.port() != 0) { // Redis's mark for a sentinel whose address another has taken.
            pulse.poll(group.downAfter(), "PING", Link.IGNORE);
            greet("PUBLISH");
        }
    }

    @Override
    void close() {
        sentinel.peerLinks.release(id, address);
    }

    void forgetOpinion() {
        askedAt = 0;
        answeredAt = 0;
        findsPrimaryDown = false;
    }
}
