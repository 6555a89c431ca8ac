package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.RandomIds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one node knows of another, or of itself. Times are Unix milliseconds, with 0 for none. */
public final class Member {
    /** How it seems to be doing. */
    public enum Health {
        WELL,
        /** It has not answered this node in time. */
        SUSPECTED,
        /** Most primaries agree. */
        FAILED
    }

    static final int ID_LENGTH = RandomIds.LENGTH;

    /** Comparisons would be mispredicted for half the letters of each rumour. */
    private static final BitSet ID_LETTERS =
            "0123456789abcdefghijklmnopqrstuvwxyz".chars().collect(BitSet::new, BitSet::set, BitSet::or);

    String id;
    String shardId;
    Contact contact;
    String hostname = "";
    String humanName = "";
    long configEpoch;
    long replicationOffset;
    boolean refusesFailover;
    boolean knowsExtensions;

    // The next four change through the Topology.
    boolean isReplica;

    @Nullable
    Member primary;

    List<Member> replicas = List.of();
    SlotSet slots = SlotSet.NONE;

    /** The slots that this node has imported and defends against it, until it is heard not to claim them or their time is up. */
    SlotSet handedOver = SlotSet.NONE;

    long handedOverUntil;

    /** When this node last voted for one of its replicas. */
    long challengedAt;

    /** Until its first answer, its ID is a made-up one and its word counts for nothing. */
    boolean inHandshake;

    /** Whether it is greeted with MEET, which it is until it shows that it knows this node. */
    boolean isInvited;

    /** Whether a spare replica should move to it if it has none. */
    boolean deservesReplica;

    Health health = Health.WELL;
    long addedAt;
    long dialledAt;
    long pingSentAt;
    long pongReceivedAt;
    long heardAt;
    long failedAt;
    long orphanedAt;

    @Nullable
    Link outbound;

    @Nullable
    Link inbound;

    /** When each primary last said that it cannot reach this member. Most members never need the map. */
    private @Nullable Map<Member, Long> failureReports;

    Member(String id, String shardId, Contact contact) {
        this.id = id;
        this.shardId = shardId;
        this.contact = contact;
    }

    static boolean isValidId(String text) {
        boolean valid = text.length() == ID_LENGTH;
        for (int i = 0; valid && i < ID_LENGTH; i++) {
            valid = ID_LETTERS.get(text.charAt(i));
        }
        return valid;
    }

    public String id() {
        return id;
    }

    public String shardId() {
        return shardId;
    }

    public Contact contact() {
        return contact;
    }

    /** Empty if it announces none. */
    public String hostname() {
        return hostname;
    }

    public boolean isReplica() {
        return isReplica;
    }

    /** Null for a primary, and for a replica whose primary this node does not know. */
    public @Nullable Member primary() {
        return primary;
    }

    public List<Member> replicas() {
        return replicas;
    }

    public SlotSet slots() {
        return slots;
    }

    public Health health() {
        return health;
    }

    public boolean isInHandshake() {
        return inHandshake;
    }

    public long replicationOffset() {
        return replicationOffset;
    }

    /** The member whose slots and epoch it speaks for. */
    public Member primaryOrSelf() {
        return primary == null ? this : primary;
    }

    /** The epoch of its claim on its slots. A replica has its primary's. */
    public long epoch() {
        return primaryOrSelf().configEpoch;
    }

    /** Only primaries with slots have a say in failures and elections. */
    boolean isVoter() {
        return !isReplica && !slots.isEmpty();
    }

    boolean hasAddress() {
        return !contact.ip().isEmpty();
    }

    int workingReplicaCount() {
        int count = 0;
        for (Member replica : replicas) {
            count += replica.health == Health.WELL ? 1 : 0;
        }
        return count;
    }

    void addReplica(Member replica) {
        List<Member> more = new ArrayList<>(replicas);
        more.add(replica);
        replicas = List.copyOf(more);
    }

    void removeReplica(Member replica) {
        replicas = replicas.stream().filter(other -> !other.equals(replica)).toList();
    }

    /** Returns whether it is the reporter's first. */
    boolean addFailureReport(Member reporter, long now) {
        if (failureReports == null) {
            failureReports = new HashMap<>();
        }
        return failureReports.put(reporter, now) == null;
    }

    void removeFailureReport(Member reporter) {
        if (failureReports != null && failureReports.remove(reporter) != null && failureReports.isEmpty()) {
            failureReports = null;
        }
    }

    /** Drops the older ones, and those of members that no longer vote. */
    int countFailureReports(long since) {
        if (failureReports == null) {
            return 0;
        }
        failureReports
                .entrySet()
                .removeIf(
                        report -> report.getValue() < since || !report.getKey().isVoter());
        return failureReports.size();
    }

    /** For the log. */
    @Override
    public String toString() {
        return id + " (" + humanName + ")";
    }
}
