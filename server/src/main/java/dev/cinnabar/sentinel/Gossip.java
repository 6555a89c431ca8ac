package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.INFO;

import dev.cinnabar.net.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Learns from {@link Hello}s: who the other sentinels are, where they are, and any newer view of a group. */
final class Gossip {
    private final Sentinel sentinel;
    private final Names names;

    Gossip(Sentinel sentinel) {
        this.sentinel = sentinel;
        names = sentinel.names;
    }

    void hear(String message) {
        Hello hello = Hello.parse(message);
        if (hello != null
                && !hello.id().equals(sentinel.id)
                && names.allows(hello.sender().host())
                && names.allows(hello.primary().host())) {
            names.whenKnown(
                    hello.sender().host(), () -> names.whenKnown(hello.primary().host(), () -> learn(hello)));
        }
    }

    private void learn(Hello hello) {
        Group group = sentinel.group(hello.group());
        Peer sender = group == null ? null : meet(group, hello);
        if (group == null || sender == null) {
            return;
        }
        sender.heardAt = sentinel.clock.now();
        // An election must be for a later epoch than any view, or its result would be ignored.
        sentinel.raiseEpoch(Math.max(hello.epoch(), hello.configEpoch()), group);
        if (hello.configEpoch() > group.configEpoch) {
            group.adopt(hello.primary(), hello.configEpoch(), sender);
        }
    }

    /** Each id and each address stands for one voter at most. */
    private @Nullable Peer meet(Group group, Hello hello) {
        Peer known = group.peer(hello.id());
        if (known != null && names.same(known.address, hello.sender())) {
            return known;
        }
        evictFormerOwner(group, hello);
        if (known != null) {
            move(group, hello);
            return group.peer(hello.id());
        }
        Peer added = group.addPeer(hello.id(), hello.sender());
        if (added != null) {
            added.note("+sentinel");
        }
        return added;
    }

    private void evictFormerOwner(Group group, Hello hello) {
        for (Peer former : List.copyOf(group.peers)) {
            if (names.same(former.address, hello.sender())) {
                former.note("+sentinel-invalid-addr");
                sentinel.groups().forEach(each -> each.removePeer(former.id));
            }
        }
    }

    private void move(Group group, Hello hello) {
        Address address = hello.sender();
        group.event(
                INFO,
                "+sentinel-address-switch",
                group.primary() + " ip " + address.host() + " port " + address.port() + " for " + hello.id());
        int others = -1;
        for (Group each : sentinel.groups()) {
            if (each.removePeer(hello.id())) {
                each.addPeer(hello.id(), address);
                others++;
            }
        }
        if (others > 0) {
            group.event(
                    INFO,
                    "+sentinel-address-update",
                    group.peer(hello.id()) + " " + others + " additional matching instances");
        }
    }
}
