package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Population;
import dev.cinnabar.structures.Prefixed;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * One thread's movable view of a sorted set in either form. The set's owner remembers the form, and so asks for {@link
 * #isPacked} again after adding members.
 *
 * <p>A member and its score are named by an <em>entry</em>, which holds until the set changes. A method that takes an entry
 * and a member wants the one that it was found by. No score is NaN.
 */
public final class SortedSet implements Population.Direct {
    /** A set stays packed up to this many members, each up to this long. */
    public interface Limits {
        long members();

        long memberBytes();
    }

    /** An entry's length prefix, score and offset at their widest. */
    private static final int MOST_OVERHEAD_BYTES = 18;

    private final Memory memory;
    private final PackedForm packed;
    private final TreeForm tree;
    private final TreeForm builder;
    private final Cursor cursor;
    private final LoosePayload spare;
    private final Scratch member = new Scratch();
    private Payload payload;
    private boolean isPacked;

    public SortedSet(Allocator allocator, KeyHasher hasher) {
        memory = allocator.memory();
        packed = new PackedForm(memory);
        tree = new TreeForm(allocator, hasher);
        builder = new TreeForm(allocator, hasher);
        cursor = new Cursor(memory, packed);
        spare = new LoosePayload(allocator);
        payload = spare;
    }

    /** An empty payload is an empty packed set. */
    public SortedSet open(Payload payload, boolean isPacked) {
        this.payload = payload;
        this.isPacked = isPacked;
        if (isPacked) {
            packed.open(payload);
        } else {
            tree.open(payload.address());
        }
        return this;
    }

    /** For reading only. */
    public SortedSet openEmpty() {
        return open(spare, true);
    }

    public boolean isPacked() {
        return isPacked;
    }

    @Override
    public long size() {
        return form().size();
    }

    /** Returns the member's entry, or NULL. */
    public long find(Slice member) {
        return form().find(member);
    }

    public double score(long entry) {
        return Entries.score(memory, entry);
    }

    /** Holds until the next call. */
    public Slice member(long entry) {
        return Prefixed.read(memory, entry, member);
    }

    public long rank(long entry, Slice member) {
        return form().rank(entry, member);
    }

    /** The rank of the first entry after the boundary. */
    public long countBefore(Boundary boundary) {
        return form().countBefore(boundary);
    }

    /** The ranks must exist. A view has one cursor, which this restarts. */
    public Cursor range(long firstRank, long count, boolean descending) {
        return cursor.over(form(), firstRank, count, descending);
    }

    public Cursor all() {
        return range(0, size(), false);
    }

    /** From the highest score down, which is how Redis lists a sample that takes everything. */
    @Override
    public void forEach(LongConsumer visitor) {
        for (Cursor entries = range(0, size(), true); entries.next(); ) {
            visitor.accept(entries.loadedEntry());
        }
    }

    @Override
    public long random(RandomGenerator random) {
        return isPacked ? packed.entryAt(random.nextInt((int) size())) : tree.random(random);
    }

    /** One step of a walk from cursor 0 back to 0, with SCAN's guarantees. A packed set takes a single step. */
    public long scan(long cursor, LongConsumer visitor) {
        if (!isPacked) {
            return tree.scan(cursor, visitor);
        }
        for (int rank = 0; rank < size(); rank++) {
            visitor.accept(packed.entryAt(rank));
        }
        return 0;
    }

    /** Leaves the packed form at once if a command names this many members, even should some turn out not to be new. */
    public void expect(long members, Limits limits) {
        if (isPacked && members > limits.members()) {
            unpack();
        }
    }

    /** The set must be packed. */
    public void unpack() {
        spare.resize(TreeForm.ROOT_BYTES);
        try {
            copyTo(spare);
            spare.moveTo(payload);
        } catch (OutOfSpaceException e) {
            builder.release(Budget.unlimited());
            spare.resize(0);
            throw e;
        }
        open(payload, false);
    }

    /** The member must be new. */
    public void add(Slice member, double score, Limits limits) {
        if (isPacked && !fits(size() + 1, member.length(), (long) payload.length() + member.length(), limits)) {
            unpack();
        }
        form().add(member, score);
    }

    /** Whether a set is sure to stay packed with these members, each of which is followed by one other item. */
    public static boolean fitsPacked(ItemList pairs, Limits limits) {
        long count = pairs.size() / 2;
        int length = pairs.lengthBound();
        return fits(count, length, count * length, limits);
    }

    /** Gives an empty packed set members that {@linkplain #fitsPacked fit}, all differ, and are in order. */
    public void fill(ItemList pairs, double[] scores) {
        packed.fill(pairs, scores, member);
    }

    public void rescore(long entry, Slice member, double score) {
        form().rescore(entry, member, score);
    }

    /** Does nothing if there is no such member. */
    public void remove(Slice member) {
        long entry = find(member);
        if (entry != NULL) {
            form().remove(entry, member);
        }
    }

    public void removeRange(long firstRank, long count) {
        form().removeRange(firstRank, count);
    }

    /** Overwrites the target with an equal set that is not packed. */
    public void copyTo(Payload target) {
        target.resize(TreeForm.ROOT_BYTES);
        builder.create(target.address());
        if (!isPacked) {
            builder.reserve(size());
        }
        for (Cursor entries = all(); entries.next(); ) {
            builder.append(entries.member(), entries.score());
        }
    }

    /** The memory that the set owns outside its payload. */
    public long bytes() {
        return isPacked ? 0 : tree.bytes();
    }

    /** Frees what lies outside the payload until the budget is spent. Returns true once nothing does. */
    public boolean release(Budget budget) {
        return isPacked || tree.release(budget);
    }

    public long relocate(long cursor, Mover mover) {
        return isPacked ? 0 : tree.relocate(cursor, mover);
    }

    static boolean fits(long members, long longestMember, long bytes, Limits limits) {
        return members <= limits.members()
                && longestMember <= limits.memberBytes()
                && bytes + members * MOST_OVERHEAD_BYTES <= PackedRun.MOST_BYTES;
    }

    private Form form() {
        return isPacked ? packed : tree;
    }
}
