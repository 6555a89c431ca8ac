package dev.cinnabar.cluster.bus;

import dev.cinnabar.bytes.RandomIds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One node's view of the cluster: the members, their roles, who owns each slot, and the epochs. It is what
 * {@code nodes.conf} holds.
 *
 * <p>Invariants: a slot is in its owner's {@link Member#slots} and in nobody else's; a replica is in its primary's list; no
 * replica owns a slot.
 */
public final class Topology {
    private final Member myself;
    private final Map<String, Member> byId = new HashMap<>(16, 0.25f); // Each rumour is looked up.
    private final List<Member> members = new ArrayList<>();
    private final Set<Member> unwell = new LinkedHashSet<>();
    private final @Nullable Member[] owners = new Member[SlotSet.SLOTS];

    final SortedMap<Integer, Member> migratingTo = new TreeMap<>();
    final SortedMap<Integer, Member> importingFrom = new TreeMap<>();

    /** The slots that their owner has stopped claiming. Anybody may take them, and nobody is told that it has them. */
    SlotSet disowned = SlotSet.NONE;

    long currentEpoch;
    long lastVoteEpoch;

    private int voterCount;
    private int replicaCount;
    private int assignedSlots;
    private long version;

    Topology(Member myself) {
        this.myself = myself;
        add(myself);
    }

    /** The view of a node that has never met another. */
    public static Topology fresh(RandomGenerator random) {
        return new Topology(new Member(RandomIds.next(random), RandomIds.next(random), Contact.NOWHERE));
    }

    public Member myself() {
        return myself;
    }

    public boolean isMe(@Nullable Member member) {
        return myself.equals(member);
    }

    /** All of them, this node first. */
    public List<Member> members() {
        return Collections.unmodifiableList(members);
    }

    public @Nullable Member find(String id) {
        return byId.get(id);
    }

    public @Nullable Member owner(int slot) {
        return owners[slot];
    }

    public SortedMap<Integer, Member> migratingTo() {
        return Collections.unmodifiableSortedMap(migratingTo);
    }

    public SortedMap<Integer, Member> importingFrom() {
        return Collections.unmodifiableSortedMap(importingFrom);
    }

    public long currentEpoch() {
        return currentEpoch;
    }

    /** The number of primaries with slots. */
    public int voterCount() {
        return voterCount;
    }

    public int assignedSlots() {
        return assignedSlots;
    }

    /** Those that are suspected or have failed. */
    Set<Member> unwell() {
        return unwell;
    }

    int quorum() {
        return voterCount / 2 + 1;
    }

    /** Grows with every change that is worth saving. */
    long version() {
        return version;
    }

    void noteChange() {
        version++;
    }

    void add(Member member) {
        byId.put(member.id, member);
        members.add(member);
        setHealth(member, member.health);
    }

    void rename(Member member, String id) {
        byId.remove(member.id);
        member.id = id;
        byId.put(id, member);
        noteChange();
    }

    void remove(Member member) {
        makePrimary(member);
        assign(member.slots, null);
        member.replicas.forEach(replica -> replica.primary = null);
        migratingTo.values().removeIf(member::equals);
        importingFrom.values().removeIf(member::equals);
        byId.remove(member.id);
        members.remove(member);
        unwell.remove(member);
        noteChange();
    }

    /** Takes the slots from whoever has them. With no new owner, they are left unassigned. */
    void assign(SlotSet slots, @Nullable Member owner) {
        if (slots.isEmpty()) {
            return;
        }
        slots.forEach(slot -> {
            Member former = owners[slot];
            if (former != null && former.slots.contains(slot)) {
                setSlots(former, former.slots.minus(slots));
            }
            owners[slot] = owner;
        });
        if (owner != null) {
            if (owner.slots.isEmpty() && !owner.deservesReplica) {
                owner.deservesReplica = replicaCount > 0;
            }
            setSlots(owner, owner.slots.plus(slots));
        }
        disowned = disowned.minus(slots);
        noteChange();
    }

    void makePrimary(Member member) {
        if (member.isReplica) {
            member.deservesReplica = member.primary != null;
            detach(member);
            member.isReplica = false;
            replicaCount--;
            noteChange();
        }
    }

    /** It loses any slots. Its primary is null if that is not known yet. */
    void makeReplica(Member member, @Nullable Member primary) {
        assign(member.slots, null);
        detach(member);
        replicaCount += member.isReplica ? 0 : 1;
        member.isReplica = true;
        member.deservesReplica = false;
        member.challengedAt = 0;
        member.primary = primary;
        if (primary != null) {
            primary.addReplica(member);
            primary.deservesReplica = true;
            member.shardId = primary.shardId;
        }
        if (isMe(member)) {
            migratingTo.clear();
            importingFrom.clear();
        }
        noteChange();
    }

    void setHealth(Member member, Member.Health health) {
        member.health = health;
        if (health == Member.Health.WELL) {
            unwell.remove(member);
        } else {
            unwell.add(member);
        }
        noteChange();
    }

    void learnOfEpoch(long epoch) {
        if (epoch > currentEpoch) {
            currentEpoch = epoch;
            noteChange();
        }
    }

    /** Gives this node an epoch above all that it knows of. */
    void takeNewEpoch() {
        myself.configEpoch = ++currentEpoch;
        noteChange();
    }

    private void detach(Member member) {
        if (member.primary != null) {
            member.primary.removeReplica(member);
            member.primary = null;
        }
    }

    private void setSlots(Member member, SlotSet slots) {
        voterCount += (slots.isEmpty() ? 0 : 1) - (member.slots.isEmpty() ? 0 : 1);
        assignedSlots += slots.size() - member.slots.size();
        member.slots = slots;
    }
}
