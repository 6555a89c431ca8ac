package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.net.Address;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A primary, its replicas and the other sentinels that watch them, under one name. Which server is the primary is versioned
 * by {@link #configEpoch}, the epoch of the failover that made it so, and among sentinels the latest version wins.
 */
final class Group {
    /** Of replicas, and of sentinels. Further ones are ignored. */
    private static final int MOST_INSTANCES = 1000;

    final Sentinel sentinel;
    final String name;
    final Options options = new Options();

    /** The servers' names for the commands that they have renamed. */
    final Map<String, String> renames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    final List<Member> replicas = new ArrayList<>();
    final List<Peer> peers = new ArrayList<>();
    final Ballot ballot;
    long configEpoch;
    private Member primary;
    private Agreement agreement;
    private @Nullable Failover failover;
    private boolean closed;

    Group(Sentinel sentinel, String name, Address address) {
        this.sentinel = sentinel;
        this.name = name;
        ballot = new Ballot(this);
        primary = new Member(this, address, true);
        agreement = new Agreement(this);
    }

    Member primary() {
        return primary;
    }

    /** The primary that clients and other sentinels are told of: a promoted replica, even before its failover ends. */
    Member announced() {
        return failover != null && failover.reconfiguration() != null ? failover.successor() : primary;
    }

    List<Member> members() {
        List<Member> members = new ArrayList<>(List.of(primary));
        members.addAll(replicas);
        return members;
    }

    Agreement agreement() {
        return agreement;
    }

    @Nullable
    Failover failover() {
        return failover;
    }

    long quorum() {
        return options.number(Option.QUORUM);
    }

    long downAfter() {
        return options.number(Option.DOWN_AFTER_MILLISECONDS);
    }

    long failoverTimeout() {
        return options.number(Option.FAILOVER_TIMEOUT);
    }

    String command(String usualName) {
        return renames.getOrDefault(usualName, usualName);
    }

    void rename(String usualName, String newName) {
        renames.remove(usualName);
        if (!usualName.equalsIgnoreCase(newName)) {
            renames.put(usualName, newName);
        }
    }

    boolean isTroubled() {
        return primary.isDown() || failover != null;
    }

    boolean hasPaused(Member member) {
        return member.isPrimary && failover != null && failover.hasPausedPrimary();
    }

    boolean isClosed() {
        return closed;
    }

    void announce() {
        event(WARNING, "+monitor", primary + " quorum " + quorum());
    }

    void tick() {
        forEachInstance(instance -> {
            instance.poll();
            instance.judge();
        });
        if (failover != null) {
            failover.poll();
        }
        advance();
    }

    /** Takes every step that is possible by now. Called on each tick, and whenever something has been learnt. */
    void advance() {
        if (closed || sentinel.clock.isTilted() || sentinel.hasCrashed()) {
            return;
        }
        primary.judge();
        agreement.advance();
        if (failover == null && agreement.isReached() && ballot.mayStand() && agreement.isOurTurn()) {
            startFailover(false);
        }
        if (failover != null) {
            failover.advance();
        }
    }

    /** Returns false if our own vote cannot be saved. */
    boolean startFailover(boolean forced) {
        Vote own = new Vote(sentinel.id, sentinel.nextEpoch(this));
        primary.warn("+try-failover");
        ballot.noteAttempt();
        if (!ballot.request(own).equals(own)) {
            return false;
        }
        failover = new Failover(this, own.epoch(), forced);
        if (!forced) {
            agreement.askAll();
        }
        return true;
    }

    void endFailover() {
        failover = null;
    }

    void reported(Member member) {
        if (member.isPrimary && !member.report.isReplica()) {
            member.report.replicas().forEach(this::discover);
        } else if (!member.isPrimary && failover == null && !sentinel.clock.isTilted()) {
            Strays.correct(member);
        }
        advance();
    }

    /** Takes over another sentinel's later view. Whatever this one was attempting is out of date. */
    void adopt(Address address, long epoch, Peer source) {
        configEpoch = epoch;
        if (sentinel.names.same(address, primary.address)) {
            if (failover != null) {
                failover.abandon();
            }
            sentinel.saveSoon();
        } else {
            source.warn("+config-update-from");
            reconfigureClients("observer", address);
            switchTo(address);
        }
    }

    /** Every other server, the old primary too, is from now on a replica, about which nothing is known yet. */
    void switchTo(Address address) {
        Names names = sentinel.names;
        event(WARNING, "+switch-master", name + " " + names.words(primary.address) + " " + names.words(address));
        List<Member> former = new ArrayList<>(replicas);
        former.add(primary);
        restartWith(address);
        former.forEach(member -> discover(member.address));
        sentinel.saveSoon();
        members().forEach(Member::poll);
    }

    /** Forgets all replicas and sentinels. Those that still exist are found again. */
    void reset() {
        leaveFailover();
        restartWith(announced().address);
        peers.forEach(Peer::close);
        peers.clear();
        primary.warn("+reset-master");
    }

    void close() {
        closed = true;
        leaveFailover();
        forEachInstance(Instance::close);
    }

    /** Returns null if it is known already, or there are too many. */
    @Nullable
    Member addReplica(Address address) {
        if (replicas.size() == MOST_INSTANCES
                || members().stream().anyMatch(member -> sentinel.names.same(member.address, address))) {
            return null;
        }
        replicas.add(new Member(this, address, false));
        sentinel.saveSoon();
        return replicas.getLast();
    }

    @Nullable
    Peer peer(String id) {
        return peers.stream().filter(peer -> peer.id.equals(id)).findAny().orElse(null);
    }

    /** Returns null if there are too many. */
    @Nullable
    Peer addPeer(String id, Address address) {
        if (peers.size() == MOST_INSTANCES) {
            return null;
        }
        peers.add(new Peer(this, id, address));
        sentinel.saveSoon();
        return peers.getLast();
    }

    boolean removePeer(String id) {
        Peer peer = peer(id);
        if (peer != null) {
            peer.close();
        }
        return peers.remove(peer);
    }

    void greetAll() {
        forEachInstance(instance -> {
            instance.greetSoon();
            instance.poll();
        });
    }

    /** Warnings also go to the group's notification script. */
    void event(Level level, String channel, String message) {
        sentinel.event(level, channel, message);
        if (level == WARNING) {
            runScript(Option.NOTIFICATION_SCRIPT, channel, message);
        }
    }

    void reconfigureClients(String part, Address to) {
        Address from = primary.address;
        runScript(
                Option.CLIENT_RECONFIG_SCRIPT,
                name,
                part,
                "start",
                sentinel.names.shown(from),
                Integer.toString(from.port()),
                sentinel.names.shown(to),
                Integer.toString(to.port()));
    }

    private void runScript(Option script, String... arguments) {
        if (!options.text(script).isEmpty()) {
            sentinel.scripts.add(options.text(script), List.of(arguments));
        }
    }

    private void discover(Address address) {
        if (sentinel.names.allows(address.host())) {
            sentinel.names.whenKnown(address.host(), () -> {
                Member added = closed ? null : addReplica(address);
                if (added != null) {
                    added.note("+slave");
                }
            });
        }
    }

    /** Before the members are closed. */
    private void leaveFailover() {
        if (failover != null) {
            primary.lingers = true;
            failover.leave(primary.link()::drop);
        }
    }

    private void restartWith(Address address) {
        members().forEach(Member::close);
        replicas.clear();
        peers.forEach(Peer::forgetOpinion);
        ballot.forgetAttempts();
        failover = null;
        primary = new Member(this, address, true);
        agreement = new Agreement(this);
    }

    private void forEachInstance(Consumer<Instance> action) {
        peers.forEach(action);
        action.accept(primary);
        replicas.forEach(action);
    }
}
