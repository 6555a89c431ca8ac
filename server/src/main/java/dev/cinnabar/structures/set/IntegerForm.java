package dev.cinnabar.structures.set;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Item;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.PackedRun;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Population;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * A small set of integers in ascending order, all as wide as the widest has needed: one to eight bytes.
 *
 * <pre>
 * count:4 | width:1 | unused:2 | members
 * </pre>
 *
 * <p>A member's handle is the address after it. The header is long enough that the eight bytes before any handle are
 * inside the payload, so one load and one shift read a member of any width.
 */
final class IntegerForm extends Form implements Population.Direct {
    private static final int WIDTH = Integer.BYTES;
    private static final int HEADER_BYTES = Long.BYTES - 1;

    /** A search costs about as much as this many steps of a merge. */
    private static final int STEPS_PER_SEARCH = 8;

    private static final int MOST_MARKED_SPAN = 1024;

    /** A byte for each number from the least member on, and one for all others. All zero between uses. */
    private final byte[] marks = new byte[MOST_MARKED_SPAN + 1];

    IntegerForm(Memory memory, Payload payload) {
        super(memory, payload);
    }

    @Override
    void create() {
        PackedRun.create(memory, payload);
        payload.resize(HEADER_BYTES);
        memory.putSigned(payload.address() + WIDTH, HEADER_BYTES - WIDTH, 1);
    }

    @Override
    public long size() {
        return PackedRun.count(memory, payload);
    }

    @Override
    Item member(long handle, Item into) {
        return into.of(numberAt(handle, width()));
    }

    @Override
    void send(long handle, StringSink sink) {
        sink.bulk(numberAt(handle, width()));
    }

    @Override
    long find(Item member) {
        if (!member.isNumber()) {
            return NULL;
        }
        long handle = floor(member.number());
        return handle > start() && numberAt(handle, width()) == member.number() ? handle : NULL;
    }

    @Override
    void add(Item member) {
        long number = member.number();
        if (Memory.signedWidth(number) > width()) {
            widen(Memory.signedWidth(number));
        }
        long place = floor(number);
        memory.putSigned(PackedRun.splice(memory, payload, place, place, width()), width(), number);
        PackedRun.addToCount(memory, payload, 1);
    }

    @Override
    void remove(long handle, Item member) {
        PackedRun.splice(memory, payload, handle - width(), handle, 0);
        PackedRun.addToCount(memory, payload, -1);
    }

    @Override
    public void forEach(LongConsumer visitor) {
        int width = width();
        long last = PackedRun.end(payload);
        for (long handle = start() + width; handle <= last; handle += width) {
            visitor.accept(handle);
        }
    }

    @Override
    public long random(RandomGenerator random) {
        return start() + (1 + random.nextLong(size())) * width();
    }

    @Override
    void sift(LongList numbers, boolean members, Item spare) {
        if (size() == 0 || size() / STEPS_PER_SEARCH > numbers.size()) {
            super.sift(numbers, members, spare);
            return;
        }
        long least = numberAt(start() + width(), width());
        long span = numberAt(PackedRun.end(payload), width()) - least;
        if (span >= 0 && span < MOST_MARKED_SPAN) {
            siftByMarks(numbers, members, least, (int) span + 1);
        } else {
            siftByMerging(numbers, members);
        }
    }

    /** For members that lie close together. Unlike those of a merge, these steps need not wait for one another. */
    private void siftByMarks(LongList numbers, boolean members, long least, int span) {
        int width = width();
        long first = start() + width;
        for (int i = 0, count = (int) size(); i < count; i++) {
            marks[(int) (numberAt(first + (long) i * width, width) - least)] = 1;
        }
        int kept = 0;
        int unwanted = members ? 0 : 1;
        for (int i = 0, count = numbers.size(); i < count; i++) {
            long number = numbers.get(i);
            numbers.set(kept, number);
            kept += unwanted ^ marks[Long.compareUnsigned(number - least, span) < 0 ? (int) (number - least) : span];
        }
        numbers.truncate(kept);
        Arrays.fill(marks, 0, span, (byte) 0);
    }

    /** Which side advances is as good as random, so the steps are arithmetic and not branches. */
    private void siftByMerging(LongList numbers, boolean members) {
        int width = width();
        long last = PackedRun.end(payload);
        int read = 0;
        int kept = 0;
        for (long handle = start() + width; handle <= last && read < numbers.size(); ) {
            long number = numbers.get(read);
            long member = numberAt(handle, width);
            int below = number < member ? 1 : 0;
            int above = number > member ? 1 : 0;
            numbers.set(kept, number);
            kept += members ? 1 - below - above : below;
            read += 1 - above;
            handle += width & (below - 1);
        }
        while (!members && read < numbers.size()) {
            numbers.set(kept++, numbers.get(read++));
        }
        numbers.truncate(kept);
    }

    /** Fills the empty {@code union} with the members and the ascending {@code numbers}, in order and each once. */
    void merge(LongList numbers, LongList union) {
        int width = width();
        long last = PackedRun.end(payload);
        long handle = start() + width;
        int read = 0;
        while (handle <= last && read < numbers.size()) {
            long number = numbers.get(read);
            long member = numberAt(handle, width);
            union.accept(Math.min(number, member));
            read += number <= member ? 1 : 0;
            handle += number >= member ? width : 0;
        }
        for (; handle <= last; handle += width) {
            union.accept(numberAt(handle, width));
        }
        while (read < numbers.size()) {
            union.accept(numbers.get(read++));
        }
    }

    /** Gives an empty set these ascending numbers, of which there is at least one. */
    void fill(LongList numbers) {
        int count = numbers.size();
        int width = Math.max(Memory.signedWidth(numbers.get(0)), Memory.signedWidth(numbers.get(count - 1)));
        payload.resize(HEADER_BYTES + count * width);
        // From the back, a whole word that ends at the handle spoils only what is yet to be written.
        for (int index = count - 1; index >= 0; index--) {
            memory.putLong(
                    start() + (index + 1L) * width - Long.BYTES, numbers.get(index) << (Long.SIZE - width * Byte.SIZE));
        }
        memory.putInt(payload.address(), count);
        memory.putByte(payload.address() + WIDTH, width);
    }

    /** The length of the longest member's text. */
    int longestText() {
        if (size() == 0) {
            return 0;
        }
        long least = numberAt(start() + width(), width());
        long greatest = numberAt(PackedRun.end(payload), width());
        return Math.max(Integers.length(least), Integers.length(greatest));
    }

    /** The handle of the last member not above the number, or the address of the first member if there is none. */
    private long floor(long number) {
        int width = width();
        long handle = start();
        for (int candidates = (int) size() + 1; candidates > 1; candidates -= candidates / 2) {
            long middle = handle + (long) (candidates >>> 1) * width;
            handle = numberAt(middle, width) <= number ? middle : handle;
        }
        return handle;
    }

    private void widen(int width) {
        int oldWidth = width();
        long count = size();
        payload.resize(Math.toIntExact(HEADER_BYTES + count * width));
        for (long index = count - 1; index >= 0; index--) {
            memory.putSigned(start() + index * width, width, numberAt(start() + (index + 1) * oldWidth, oldWidth));
        }
        memory.putByte(payload.address() + WIDTH, width);
    }

    private long numberAt(long handle, int width) {
        return memory.getLong(handle - Long.BYTES) >> (Long.SIZE - width * Byte.SIZE);
    }

    private long start() {
        return payload.address() + HEADER_BYTES;
    }

    private int width() {
        return memory.getByte(payload.address() + WIDTH);
    }
}
