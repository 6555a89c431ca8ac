package dev.cinnabar.persistence.values;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.persistence.values.ValueWriter.charge;
import static dev.cinnabar.rdb.EmptyValueException.requireElements;
import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.sortedsets.SortedSets;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.rdb.Blob;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.Listpack;
import dev.cinnabar.rdb.ListpackWriter;
import dev.cinnabar.rdb.RdbException;
import dev.cinnabar.rdb.RdbReader;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.rdb.Ziplist;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;
import java.io.IOException;

/** A sorted set is written as a listpack of members and scores, or from the highest score down, as Redis loads fastest. */
final class SortedSetCodec implements Encoder, Decoder {
    // In place of the length of a score's text.
    private static final int NOT_A_NUMBER = 253;
    private static final int HIGHEST = 254;
    private static final int LOWEST = 255;

    private static final String TWICE = "a sorted set has a member twice";

    private final SortedSet.Limits limits;
    private final SortedSet set;
    private final ListpackWriter packed = new ListpackWriter();
    private final Arrivals arrivals;
    private final SeenNames seen = new SeenNames();
    private final ItemList items = new ItemList();
    private final Item blob = Blob.newHolder();
    private final Item member = new Item();
    private final Item score = new Item();
    private double[] scores = {};
    private long unwritten;

    SortedSetCodec(Tools tools, Arrivals arrivals) {
        this.arrivals = arrivals;
        limits = new SortedSets.ConfiguredLimits(tools.config());
        set = new SortedSet(tools.allocator(), tools.hasher());
    }

    @Override
    public Encoding begin(Entry value) {
        unwritten = open(value).size();
        return set.isPacked() ? Encoding.SORTED_SET_LISTPACK : Encoding.SORTED_SET;
    }

    @Override
    public void writeHead(Entry value, RdbWriter output) {
        if (value.kind() == Kind.SORTED_SET_TREE) {
            output.writeLength(unwritten);
        }
    }

    @Override
    public boolean writeSome(Entry value, RdbWriter output, Budget budget) {
        if (open(value).isPacked()) {
            writePacked(output, budget);
            return true;
        }
        Cursor cursor = set.range(0, unwritten, true);
        while (cursor.next()) {
            int before = output.size();
            cursor.sendMember(output);
            output.writeLittleEndian(Double.doubleToRawLongBits(cursor.score()), Long.BYTES);
            unwritten--;
            charge(budget, 1, output, before);
            if (budget.isSpent()) {
                break;
            }
        }
        return unwritten == 0;
    }

    private SortedSet open(Entry value) {
        return set.open(value, value.kind() == Kind.SORTED_SET_PACKED);
    }

    private void writePacked(RdbWriter output, Budget budget) {
        int before = output.size();
        packed.begin();
        for (Cursor cursor = set.all(); cursor.next(); ) {
            cursor.sendMember(packed);
            if (cursor.score() == (int) cursor.score()) {
                packed.bulk((int) cursor.score());
            } else {
                Slice text = score.scratch().take(Doubles.MAX_LENGTH);
                packed.add(text.wrap(text.array(), 0, Doubles.write(cursor.score(), text.array(), 0)));
            }
        }
        packed.writeTo(output);
        charge(budget, set.size(), output, before);
    }

    @Override
    public Kind read(Encoding encoding, RdbReader input, Payload target) throws IOException {
        set.open(target, true);
        seen.clear();
        switch (encoding) {
            case SORTED_SET_ZIPLIST ->
                readPacked(new Ziplist(input.readString(blob).text()));
            case SORTED_SET_LISTPACK ->
                readPacked(new Listpack(input.readString(blob).text()));
            default -> readCounted(input, encoding == Encoding.SORTED_SET, target);
        }
        requireElements(set.size());
        return SortedSets.kind(set.isPacked());
    }

    private void readPacked(Blob elements) throws RdbException {
        elements.readInto(items);
        require(items.size() % 2 == 0, "a member has no score");
        if (SortedSet.fitsPacked(items, limits) && readScoresIfInOrder()) {
            require(seen.areDistinct(items, 2), TWICE);
            set.fill(items, scores);
            return;
        }
        for (int i = 0; i < items.size(); i += 2) {
            add(items.get(i, member), scoreAt(i + 1));
        }
    }

    private boolean readScoresIfInOrder() {
        int count = items.size() / 2;
        scores = scores.length < count ? new double[count] : scores;
        for (int rank = 0; rank < count; rank++) {
            scores[rank] = scoreAt(2 * rank + 1);
            double before = rank == 0 ? Double.NEGATIVE_INFINITY : scores[rank - 1];
            if (!(scores[rank] > before || (scores[rank] == before && (rank == 0 || followsByName(2 * rank))))) {
                return false;
            }
        }
        return true;
    }

    private boolean followsByName(int index) {
        return items.text(index, member.scratch()).compareTo(items.text(index - 2, score.scratch())) > 0;
    }

    private double scoreAt(int index) {
        return items.isNumber(index) ? (double) items.number(index) : Doubles.parse(items.text(index, score.scratch()));
    }

    private void readCounted(RdbReader input, boolean binaryScores, Payload target) throws IOException {
        long count = input.readCount();
        set.expect(count, limits);
        Arrivals.Step reader = place -> {
            input.readString(arrivals.names[place]);
            arrivals.numbers[place] =
                    binaryScores ? input.readLittleEndian(Long.BYTES) : Double.doubleToRawLongBits(readText(input));
        };
        arrivals.fill(
                target,
                !set.isPacked(),
                count,
                reader,
                place -> add(arrivals.names[place], Double.longBitsToDouble(arrivals.numbers[place])));
    }

    private double readText(RdbReader input) throws IOException {
        int length = input.readByte();
        return switch (length) {
            case NOT_A_NUMBER -> Double.NaN;
            case HIGHEST -> Double.POSITIVE_INFINITY;
            case LOWEST -> Double.NEGATIVE_INFINITY;
            default -> Doubles.parse(input.readRaw(length, score.scratch()));
        };
    }

    private void add(Item name, double value) throws RdbException {
        require(!Double.isNaN(value), "a score is not a number");
        if (!set.isPacked() || seen.mayRepeat(name)) {
            require(set.find(name.text()) == NULL, TWICE);
        }
        set.add(name.text(), value, limits);
    }

    @Override
    public void release() {
        set.release(Budget.unlimited());
    }
}
