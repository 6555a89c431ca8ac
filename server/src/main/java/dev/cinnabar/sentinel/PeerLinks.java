package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;
import java.util.LinkedHashMap;
import java.util.Map;

/** One link to each other sentinel, however many groups the two have in common. */
final class PeerLinks {
    private record Key(String id, Address address) {}

    private final Sentinel sentinel;
    private final Map<Key, Pulse> pulses = new LinkedHashMap<>();

    PeerLinks(Sentinel sentinel) {
        this.sentinel = sentinel;
    }

    Pulse acquire(String id, Address address) {
        return pulses.compute(new Key(id, address), (_, shared) -> {
            if (shared == null) {
                return new Pulse(sentinel, address, this::introduce);
            }
            shared.link.users++;
            return shared;
        });
    }

    void release(String id, Address address) {
        pulses.computeIfPresent(new Key(id, address), (_, shared) -> {
            if (--shared.link.users > 0) {
                return shared;
            }
            shared.link.drop();
            return null;
        });
    }

    /** For new credentials. */
    void reconnect() {
        pulses.values().forEach(pulse -> pulse.link.drop());
    }

    /** Without credentials for the others, a sentinel assumes that they have the same password as itself. */
    private void introduce(Link link) {
        String password = sentinel.options.text(Option.SENTINEL_PASS);
        if (password.isEmpty()) {
            link.logIn("AUTH", "", sentinel.environment.password());
        } else {
            link.logIn("AUTH", sentinel.options.text(Option.SENTINEL_USER), password);
        }
        link.send(Link.IGNORE, "CLIENT", "SETNAME", sentinel.clientName("cmd"));
    }
}
