package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.net.Address;

/** A server or another sentinel, as one group sees it. It is subjectively down if this sentinel alone finds it failing. */
abstract sealed class Instance permits Member, Peer {
    final Group group;
    final Sentinel sentinel;
    final Clock clock;
    final Address address;

    /** 0 while it is up. */
    long downSince;

    /** When it last went down or came back. */
    long judgementChangedAt;

    private long greetedAt;

    Instance(Group group, Address address) {
        this.group = group;
        this.address = address;
        sentinel = group.sentinel;
        clock = sentinel.clock;
    }

    abstract Pulse pulse();

    /** Redis's word for what it is: master, slave or sentinel. */
    abstract String type();

    abstract String name();

    /** Sends whatever is due. */
    abstract void poll();

    abstract void close();

    Link link() {
        return pulse().link;
    }

    boolean isDown() {
        return downSince != 0;
    }

    boolean isReachable() {
        return !isDown() && link().isUp();
    }

    boolean isFailing() {
        return clock.age(pulse().silentSince) > group.downAfter();
    }

    final void judge() {
        if (!clock.isTilted() && isFailing() != isDown()) {
            judgementChangedAt = clock.now();
            downSince = isDown() ? 0 : clock.now();
            warn(isDown() ? "+sdown" : "-sdown");
        }
    }

    /** Tells it who we are and which server is the primary, if that is due. */
    final void greet(String publishCommand) {
        if (clock.since(greetedAt) >= sentinel.period(Option.PUBLISH_PERIOD) && link().canSend(1)) {
            link().send(
                            Link.IGNORE,
                            publishCommand,
                            Hello.CHANNEL,
                            Hello.of(group, link().localHost()).toString());
            greetedAt = clock.now();
        }
    }

    final void greetSoon() {
        greetedAt = 0;
    }

    final void warn(String channel) {
        group.event(WARNING, channel, toString());
    }

    final void note(String channel) {
        group.event(INFO, channel, toString());
    }

    /** As events name it. */
    @Override
    public String toString() {
        return type() + " " + name() + " " + sentinel.names.words(address) + " @ " + group.name + " "
                + sentinel.names.words(group.primary().address);
    }
}
