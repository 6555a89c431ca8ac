package dev.cinnabar.structures.sorted;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongConsumer;

/**
 * A sorted set that a command builds off the heap, apart from any key, and then replies with or stores. One thread's tool:
 * {@link #begin} it in a try-with-resources statement.
 */
public final class Draft implements AutoCloseable {
    private final LoosePayload root;
    private final TreeForm tree;
    private final PackedForm packed;
    private final SortedSet view;
    private final Budget budget = new Budget();
    private final LongConsumer ordering = this::order;

    public Draft(Allocator allocator, KeyHasher hasher) {
        root = new LoosePayload(allocator);
        tree = new TreeForm(allocator, hasher);
        packed = new PackedForm(allocator.memory());
        view = new SortedSet(allocator, hasher);
    }

    public Draft begin() {
        root.resize(TreeForm.ROOT_BYTES);
        tree.create(root.address());
        view.open(root, false);
        return this;
    }

    /** For a draft that is filled through its {@link #view} alone, and changes its form as a key's set would. */
    public Draft beginPacked() {
        view.open(root, true);
        return this;
    }

    public SortedSet view() {
        return view;
    }

    /** For an empty draft that is about to get at least so many members. */
    public void reserve(long members) {
        tree.reserve(members);
    }

    /** The member must be new. */
    public void add(Slice member, double score) {
        tree.add(member, score);
    }

    /** Adds a member or merges its scores, without ordering it. A run of these on an empty draft ends with {@link #sort}. */
    public void accumulate(Slice member, double score, DoubleBinaryOperator merge) {
        long entry = tree.find(member);
        if (entry == NULL) {
            tree.addUnordered(member, score);
        } else {
            tree.rescoreUnordered(entry, member, merge.applyAsDouble(view.score(entry), score));
        }
    }

    public void sort() {
        tree.forEachUnordered(ordering);
    }

    /** Hands the set over to an empty payload. Returns whether it is packed there. */
    public boolean moveTo(LoosePayload target, SortedSet.Limits limits) {
        if (!view.isPacked() && fits(limits)) {
            packed.open(target);
            packed.fill(view);
            return true;
        }
        target.adopt(root.address(), root.length());
        root.disown();
        return view.isPacked();
    }

    @Override
    public void close() {
        if (root.length() > 0) {
            view.release(budget.refill(Long.MAX_VALUE));
            root.resize(0);
        }
    }

    private boolean fits(SortedSet.Limits limits) {
        long bytes = 0;
        for (Cursor cursor = view.all(); cursor.next(); ) {
            int length = cursor.memberLength();
            bytes += length;
            if (!SortedSet.fits(view.size(), length, bytes, limits)) {
                return false;
            }
        }
        return true;
    }

    private void order(long entry) {
        tree.order(entry, view.member(entry), view.score(entry));
    }
}
