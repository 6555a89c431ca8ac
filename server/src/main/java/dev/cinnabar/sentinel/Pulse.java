package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;
import java.util.function.Consumer;

/** The link for commands to a server or a sentinel, and the PINGs on it that tell whether the other end is alive. */
final class Pulse implements Link.Owner {
    /** Several attempts to connect fit into the time that it takes to be counted as down. */
    private static final int DIALS_PER_DOWN_AFTER = 4;

    final Link link;
    private final Sentinel sentinel;
    private final Clock clock;
    private final Consumer<Link> greeting;
    private long pingedAt;

    /** Since the oldest PING without a good answer, or the loss of the link. 0 while all is well. */
    long silentSince;

    long answeredAt;
    long answeredWellAt;

    Pulse(Sentinel sentinel, Address address, Consumer<Link> greeting) {
        this.sentinel = sentinel;
        this.greeting = greeting;
        clock = sentinel.clock;
        link = new Link(sentinel, address, this);
        silentSince = clock.now();
        answeredAt = silentSince;
        answeredWellAt = silentSince;
    }

    void poll(long downAfter, String pingCommand, Consumer<Reply> whenAnswered) {
        if (clock.age(silentSince) > downAfter / 2 && clock.since(answeredAt) > downAfter / 2) {
            link.renew();
        }
        long period = sentinel.period(Option.PING_PERIOD);
        link.poll(Math.min(period, downAfter / DIALS_PER_DOWN_AFTER));
        if (clock.since(pingedAt) >= Math.min(period, downAfter)
                && link.send(reply -> answered(reply, whenAnswered), pingCommand)) {
            pingedAt = clock.now();
            expectAnswer();
        }
    }

    @Override
    public void opened() {
        pingedAt = 0;
        greeting.accept(link);
    }

    @Override
    public void lost() {
        expectAnswer();
    }

    private void expectAnswer() {
        if (silentSince == 0) {
            silentSince = clock.now();
        }
    }

    private void answered(Reply reply, Consumer<Reply> next) {
        answeredAt = clock.now();
        String text = reply.text();
        if (text.startsWith("PONG") || text.startsWith("LOADING") || text.startsWith("MASTERDOWN")) {
            answeredWellAt = answeredAt;
            silentSince = 0;
        }
        next.accept(reply);
    }
}
