package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.net.Address;
import java.util.function.Consumer;

/** A server of a group: its primary, or a replica. It keeps that part for life, as a switch makes new members. */
final class Member extends Instance {
    /** The period of INFO for a replica whose state may be about to matter. */
    private static final long ALERT_PERIOD_MILLIS = 1000;

    private static final int REQUESTS_TO_REPOINT = 7;

    final boolean isPrimary;
    final HelloFeed feed;
    private final Pulse pulse;

    Report report;
    String info = "";

    /** When the present report was asked for, and when it came. */
    long reportAskedAt;

    long reportedAt;
    long roleChangedAt;
    long sourceChangedAt;
    long repointedAt;

    /** Whether it has refused the last order to change its role, none of which has then run. */
    boolean refusedOrder;

    /** When a primary was found restarted, until it serves again. */
    long rebootedAt;

    boolean scriptKillSent;

    /** Whether its link outlives it, until a pause has been ended. */
    boolean lingers;

    private long askedAt;

    Member(Group group, Address address, boolean isPrimary) {
        super(group, address);
        this.isPrimary = isPrimary;
        pulse = new Pulse(sentinel, address, this::opened);
        feed = new HelloFeed(this);
        report = Report.assumed(!isPrimary);
        roleChangedAt = clock.now();
        sourceChangedAt = clock.now();
    }

    @Override
    Pulse pulse() {
        return pulse;
    }

    @Override
    String type() {
        return isPrimary ? "master" : "slave";
    }

    @Override
    String name() {
        String host = sentinel.names.shown(address);
        return isPrimary ? group.name : (host.contains(":") ? "[" + host + "]" : host) + ":" + address.port();
    }

    @Override
    void poll() {
        pulse.poll(group.downAfter(), group.command("PING"), this::pinged);
        feed.poll();
        if (clock.since(askedAt) >= reportPeriod()) {
            refresh();
        }
        // A paused server would hold the message, and all our later requests behind it.
        if (!group.hasPaused(this)) {
            greet(group.command("PUBLISH"));
        }
    }

    @Override
    void close() {
        if (!lingers) {
            link().drop();
        }
        feed.link.drop();
    }

    /** A primary also fails if it has long been a replica, or if it takes too long to load after a restart. */
    @Override
    boolean isFailing() {
        return super.isFailing()
                || (isPrimary
                        && report.isReplica()
                        && clock.since(roleChangedAt) > group.downAfter() + 2 * sentinel.period(Option.INFO_PERIOD))
                || clock.age(rebootedAt) > group.options.number(Option.MASTER_REBOOT_DOWN_AFTER_PERIOD);
    }

    boolean follows(Member other) {
        return report.isReplica() && sentinel.names.same(report.source(), other.address);
    }

    void refresh() {
        refresh(() -> {});
    }

    /** Asks for a report, and runs the action when it has come, before the group acts on it. */
    void refresh(Runnable whenReported) {
        long now = clock.now();
        Consumer<Reply> handler = reply -> {
            if (reply.marker() == '$') {
                reportAskedAt = now;
                take(reply.text());
                whenReported.run();
                group.reported(this);
            }
        };
        if (link().send(handler, group.command("INFO"))) {
            askedAt = now;
        }
    }

    /** Returns false if the order cannot be sent now. */
    boolean promote() {
        return repoint("NO", "ONE");
    }

    /** Returns false if the order cannot be sent now. */
    boolean follow(Member source) {
        return repoint(sentinel.names.shown(source.address), Integer.toString(source.address.port()));
    }

    void introduce(Link link, String purpose) {
        link.logIn(group.command("AUTH"), group.options.text(Option.AUTH_USER), group.options.text(Option.AUTH_PASS));
        link.send(Link.IGNORE, group.command("CLIENT"), "SETNAME", sentinel.clientName(purpose));
    }

    @Override
    public String toString() {
        return isPrimary ? "master " + group.name + " " + sentinel.names.words(address) : super.toString();
    }

    /** Its clients are disconnected, so that they ask a sentinel for the primary again. */
    private boolean repoint(String host, String port) {
        Link link = link();
        if (!link.canSend(REQUESTS_TO_REPOINT)) {
            return false;
        }
        link.send(this::logRefusal, group.command("MULTI"));
        link.send(this::logRefusal, group.command("SLAVEOF"), host, port);
        link.send(this::logRefusal, group.command("CONFIG"), "REWRITE");
        link.send(this::logRefusal, group.command("CLIENT"), "KILL", "TYPE", "normal");
        link.send(this::logRefusal, group.command("CLIENT"), "KILL", "TYPE", "pubsub");
        link.send(this::orderAnswered, group.command("EXEC"));
        refusedOrder = false;
        repointedAt = clock.now();
        refresh();
        return true;
    }

    private void orderAnswered(Reply reply) {
        refusedOrder = reply.isError();
        logRefusal(reply);
    }

    private void logRefusal(Reply reply) {
        if (reply.isError()) {
            sentinel.environment.log(WARNING, "Cannot reconfigure " + this + ": " + reply.text());
        }
    }

    private void opened(Link link) {
        introduce(link, "cmd");
        askedAt = 0;
        poll();
    }

    private long reportPeriod() {
        long usual = sentinel.period(Option.INFO_PERIOD);
        boolean alert = !isPrimary && (group.isTroubled() || !report.linked());
        return alert ? Math.min(usual, ALERT_PERIOD_MILLIS) : usual;
    }

    private void pinged(Reply reply) {
        if (reply.text().startsWith("PONG")) {
            rebootedAt = 0;
            scriptKillSent = false;
        } else if (reply.text().startsWith("BUSY") && isDown() && !scriptKillSent) {
            scriptKillSent = link().send(Link.IGNORE, group.command("SCRIPT"), "KILL");
        }
        judge();
    }

    private void take(String text) {
        Report before = report;
        info = text;
        report = Report.parse(text, before);
        reportedAt = clock.now();
        if (!before.runId().isEmpty() && !before.runId().equals(report.runId())) {
            note("+reboot");
            if (isPrimary && group.options.number(Option.MASTER_REBOOT_DOWN_AFTER_PERIOD) != 0) {
                rebootedAt = clock.now();
            }
        }
        if (!before.source().equals(report.source())) {
            sourceChangedAt = clock.now();
        }
        if (before.isReplica() != report.isReplica()) {
            roleChangedAt = clock.now();
            String sign = report.isReplica() == isPrimary ? "-" : "+";
            group.event(DEBUG, sign + "role-change", this + " new reported role is " + report.role());
        }
    }
}
