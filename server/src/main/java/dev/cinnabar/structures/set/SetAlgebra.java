package dev.cinnabar.structures.set;

import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Sampler;
import dev.cinnabar.structures.Table;
import dev.cinnabar.structures.set.MemberSet.Encoding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Makes a new set out of others; one thread's tool. A use names the operands, works out one result, may move that to a
 * key, and ends with {@link #close}. Results are built in the order and the forms in which Redis builds them, because
 * clients can see both.
 */
public final class SetAlgebra implements AutoCloseable {
    private static final Comparator<MemberSet> SMALLEST_FIRST = Comparator.comparingLong(MemberSet::size);
    private static final Comparator<MemberSet> LARGEST_FIRST = SMALLEST_FIRST.reversed();
    private static final int KEPT_VIEWS = 16;

    private final Supplier<MemberSet> newView;
    private final List<MemberSet> views = new ArrayList<>();
    private final List<MemberSet> operands = new ArrayList<>();
    private final LoosePayload resultPayload;
    private final MemberSet result;
    private final Filter filter = new Filter();
    private LongList numbers = new LongList();
    private LongList merged = new LongList();
    private boolean onlyIntegers;

    public SetAlgebra(Allocator allocator, Table tables, SetLimits limits) {
        newView = () -> new MemberSet(allocator, tables, limits);
        resultPayload = new LoosePayload(allocator);
        result = newView.get();
    }

    public void addOperand(Payload payload, Encoding encoding) {
        if (views.size() == operands.size()) {
            views.add(newView.get());
        }
        operands.add(views.get(operands.size()).open(payload, encoding));
    }

    /** Shows the visitor at most {@code limit} common members, in the smallest operand's order, and returns how many. */
    public long intersect(long limit, Consumer<Item> visitor) {
        operands.sort(SMALLEST_FIRST);
        return filter.run(true, limit, visitor);
    }

    public MemberSet intersection() {
        operands.sort(SMALLEST_FIRST);
        if (operands.getFirst().encoding() == Encoding.INTEGERS) {
            sift(true);
            return numbersAsResult();
        }
        result.create(resultPayload, Encoding.PACKED);
        onlyIntegers = true;
        intersect(Long.MAX_VALUE, member -> {
            onlyIntegers = onlyIntegers && member.isNumber();
            result.addNew(member);
        });
        if (onlyIntegers) {
            result.preferIntegers();
        }
        return result;
    }

    /** The form in which to start a result that will only be read: integers stay in order, and a table is quickest. */
    public Encoding quickestEncoding() {
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i).encoding() != Encoding.INTEGERS) {
                return Encoding.TABLE;
            }
        }
        return Encoding.INTEGERS;
    }

    public MemberSet union(Encoding initial) {
        if (quickestEncoding() == Encoding.INTEGERS && mergeAll()) {
            return numbersAsResult();
        }
        MemberSet largest = Collections.max(operands, SMALLEST_FIRST);
        if (largest.needsTable()) {
            largest.copyTo(resultPayload);
            result.open(resultPayload, Encoding.TABLE);
            operands.remove(largest);
        } else {
            result.create(resultPayload, initial);
        }
        for (MemberSet operand : operands) {
            boolean allNew = result.size() == 0;
            operand.members().forEach(handle -> {
                Item member = operand.member(handle);
                if (allNew || !result.contains(member)) {
                    result.addNew(member);
                }
            });
        }
        return result;
    }

    /** The members of the first operand that are in no other. */
    public MemberSet difference(Encoding initial) {
        MemberSet first = operands.getFirst();
        if (first.encoding() == Encoding.INTEGERS && filtersQuickly()) {
            sift(false);
            return numbersAsResult();
        }
        result.create(resultPayload, initial);
        List<MemberSet> others = operands.subList(1, operands.size());
        if (filtersQuickly()) {
            subtract(result::addNew);
        } else {
            first.members().forEach(handle -> result.addNew(first.member(handle)));
            for (MemberSet other : others) {
                if (result.size() > 0) {
                    other.members().forEach(handle -> result.remove(other.member(handle)));
                }
            }
        }
        return result;
    }

    /** Whether {@link #subtract} is likely to be quicker than copying the first operand and removing the others. */
    public boolean filtersQuickly() {
        long members = 0;
        for (int i = 0; i < operands.size(); i++) {
            members += operands.get(i).size();
        }
        return operands.getFirst().size() * operands.size() / 2 <= members;
    }

    /** Shows the visitor the {@link #difference} by looking each member up in the others, and returns its size. */
    public long subtract(Consumer<Item> visitor) {
        operands.subList(1, operands.size()).sort(LARGEST_FIRST); // The largest is the likeliest to have it.
        return filter.run(false, Long.MAX_VALUE, visitor);
    }

    /** Moves {@code count} random members of {@code source} to the result. */
    public MemberSet draw(MemberSet source, long count, Sampler sampler) {
        result.create(resultPayload, Encoding.PACKED);
        source.pop(count, sampler, handle -> result.addNew(source.member(handle)));
        return result;
    }

    /** For a key to take over, after which the result's view is of no more use. */
    public LoosePayload resultPayload() {
        return resultPayload;
    }

    /** Forgets the operands, and frees the result unless it was moved. */
    @Override
    public void close() {
        if (resultPayload.length() > 0) {
            result.release(Budget.unlimited());
            resultPayload.resize(0);
        }
        operands.clear();
        while (views.size() > KEPT_VIEWS) {
            views.removeLast();
        }
    }

    /**
     * Lists the integers of the first operand that all the others have, or that none has. Taking one operand at a time lets
     * those that are also in order be merged.
     */
    private void sift(boolean shared) {
        numbers.clear();
        mergeWith(operands.getFirst());
        for (int i = 1; i < operands.size(); i++) {
            operands.get(i).sift(numbers, shared);
        }
    }

    /** Lists the integers of all operands, but gives up once they are too many for a set of integers. */
    private boolean mergeAll() {
        numbers.clear();
        for (int i = 0; i < operands.size() && numbers.size() <= result.mostIntegers(); i++) {
            mergeWith(operands.get(i));
        }
        return numbers.size() <= result.mostIntegers();
    }

    private void mergeWith(MemberSet integers) {
        LongList union = merged;
        union.clear();
        integers.merge(numbers, union);
        merged = numbers;
        numbers = union;
    }

    private MemberSet numbersAsResult() {
        result.create(resultPayload, Encoding.INTEGERS).fill(numbers);
        return result;
    }

    /** Passes on those of the first operand's members that all the others have, or that none of them has. */
    private final class Filter implements LongConsumer {
        private Consumer<Item> visitor = _ -> {};
        private final Item number = new Item();
        private boolean shared;
        private long limit;
        private long found;

        long run(boolean wantShared, long newLimit, Consumer<Item> newVisitor) {
            shared = wantShared;
            limit = newLimit;
            visitor = newVisitor;
            found = 0;
            MemberSet first = operands.getFirst();
            if (first.encoding() == Encoding.INTEGERS) {
                for (sift(shared); found < Math.min(limit, numbers.size()); found++) {
                    visitor.accept(number.of(numbers.get((int) found)));
                }
            } else if (limit >= first.size()) {
                first.members().forEach(this);
            } else {
                long cursor = 0;
                do {
                    cursor = first.scan(cursor, this);
                } while (cursor != 0 && found < limit);
            }
            return found;
        }

        @Override
        public void accept(long handle) {
            if (found == limit) {
                return;
            }
            Item member = operands.getFirst().member(handle);
            for (int i = 1; i < operands.size(); i++) {
                if (operands.get(i).contains(member) != shared) {
                    return;
                }
            }
            visitor.accept(member);
            found++;
        }
    }
}
