package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.bytes.RandomIds;
import dev.cinnabar.net.Address;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One sentinel: its identity, its epoch, its groups and the parts that they share. Ticks, replies and commands go in, and
 * everything else comes out through the {@link Environment}. One thread owns it all. Text has one character for each byte.
 */
final class Sentinel {
    static final long TICK_MILLIS = 100;
    private static final long SAVE_RETRY_MILLIS = 5000;

    /** For SENTINEL SIMULATE-FAILURE. */
    enum CrashPoint {
        CRASH_AFTER_ELECTION(1),
        CRASH_AFTER_PROMOTION(2);

        final int bit;
        final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

        CrashPoint(int bit) {
            this.bit = bit;
        }
    }

    /** What another sentinel is told when it asks about a primary. */
    record Opinion(boolean down, Vote vote) {
        static final Opinion NONE = new Opinion(false, Vote.NONE);
    }

    final Environment environment;
    final Options options = new Options();
    final Clock clock;
    final Names names;
    final PeerLinks peerLinks;
    final Gossip gossip;
    final Scripts scripts;
    final Set<CrashPoint> crashPoints = EnumSet.noneOf(CrashPoint.class);

    /** Only the file changes it. */
    String id;

    private final Map<String, Group> groups = new LinkedHashMap<>();
    private long epoch;
    private boolean unsaved;
    private long saveFailedAt;
    private boolean crashed;

    Sentinel(Environment environment) {
        this.environment = environment;
        clock = new Clock(this);
        names = new Names(this);
        peerLinks = new PeerLinks(this);
        gossip = new Gossip(this);
        scripts = new Scripts(this);
        id = RandomIds.next(environment.random());
    }

    static boolean isId(String text) {
        return text.length() == RandomIds.LENGTH
                && text.chars().allMatch(letter -> letter > ' ' && letter <= '~' && letter != ',');
    }

    /** To be called once the saved state is loaded. The time that the start took is no stall. */
    void begin() {
        clock.skipPause();
        groups.values().forEach(Group::announce);
    }

    /** To be called every {@link #TICK_MILLIS}. */
    void tick() {
        clock.read();
        for (Group group : groups.values()) {
            group.tick();
            clock.read(); // Many groups that each save a vote are no stall.
        }
        if (unsaved && clock.since(saveFailedAt) > SAVE_RETRY_MILLIS) {
            save();
        }
        scripts.tick();
        names.forgetUnused();
    }

    Collection<Group> groups() {
        return groups.values();
    }

    @Nullable
    Group group(String name) {
        return groups.get(name);
    }

    Group monitor(String name, Address primary, long quorum) {
        Group group = new Group(this, name, primary);
        group.options.set(Option.QUORUM, Long.toString(quorum));
        inherit(group, Option.DOWN_AFTER_MILLISECONDS, Option.DEFAULT_DOWN_AFTER);
        inherit(group, Option.FAILOVER_TIMEOUT, Option.DEFAULT_FAILOVER_TIMEOUT);
        groups.put(name, group);
        return group;
    }

    void remove(Group group) {
        group.primary().warn("-monitor");
        group.close();
        groups.remove(group.name);
    }

    /** Answers another sentinel's question about the primary at this address, which may ask for a vote. */
    Opinion answer(Address address, Vote wanted) {
        for (Group group : groups.values()) {
            if (names.same(group.primary().address, address)) {
                Vote vote = wanted.leader().equals(Vote.NOBODY) ? Vote.NONE : group.ballot.request(wanted);
                group.primary().judge();
                boolean down = !clock.isTilted() && group.primary().isDown();
                if (down) {
                    group.agreement().noticeQuestion();
                }
                return new Opinion(down, vote);
            }
        }
        return Opinion.NONE;
    }

    long epoch() {
        return epoch;
    }

    void restoreEpoch(long saved) {
        epoch = Math.max(epoch, saved);
    }

    void raiseEpoch(long seen, Group group) {
        if (seen > epoch) {
            epoch = seen;
            saveSoon();
            group.event(WARNING, "+new-epoch", Long.toString(epoch));
        }
    }

    long nextEpoch(Group group) {
        raiseEpoch(epoch + 1, group);
        return epoch;
    }

    /** Returns whether the state is on disk. If not, it is tried again later. */
    boolean save() {
        unsaved = !environment.save(SavedState.directives(this));
        saveFailedAt = unsaved ? clock.now() : 0;
        return !unsaved;
    }

    /** For what would be found out again after a crash. One write on the next tick serves all such changes. */
    void saveSoon() {
        unsaved = true;
    }

    long period(Option option) {
        return options.number(option);
    }

    String clientName(String purpose) {
        return "sentinel-" + id.substring(0, 8) + "-" + purpose;
    }

    void event(Level level, String channel, String message) {
        environment.log(level, channel + " " + message);
        environment.publish(channel, message);
    }

    void warn(String channel, String message) {
        event(WARNING, channel, message);
    }

    /** Ends the process if it was told to end here, and says whether it did. */
    boolean crashesAt(CrashPoint point) {
        if (crashPoints.contains(point)) {
            crashed = true;
            environment.crash();
        }
        return crashed;
    }

    boolean hasCrashed() {
        return crashed;
    }

    private void inherit(Group group, Option option, Option fallback) {
        if (options.given().contains(fallback)) {
            group.options.set(option, options.text(fallback));
        }
    }
}
