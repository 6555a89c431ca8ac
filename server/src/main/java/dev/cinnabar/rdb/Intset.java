package dev.cinnabar.rdb;

import static dev.cinnabar.rdb.Soundness.require;

import dev.cinnabar.bytes.ItemList;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.LongList;

/** Reads and writes a small set of integers: their width (4), their count (4), and then themselves, ascending. */
public final class Intset extends Blob {
    private final int width;

    public Intset(Slice bytes) throws RdbException {
        super(bytes);
        width = (int) unsigned(Integer.BYTES);
        require(width == Short.BYTES || width == Integer.BYTES || width == Long.BYTES, "an intset has an odd width");
        require(unsigned(Integer.BYTES) * width == remaining(), "an intset misstates its size");
    }

    /** There must be at least one number. */
    public static void write(LongList ascending, RdbWriter target) {
        int widest =
                Math.max(Memory.signedWidth(ascending.get(0)), Memory.signedWidth(ascending.get(ascending.size() - 1)));
        int width = widest <= Short.BYTES ? Short.BYTES : widest <= Integer.BYTES ? Integer.BYTES : Long.BYTES;
        Buffer packed = target.draft();
        packed.putLittleEndian(width, Integer.BYTES);
        packed.putLittleEndian(ascending.size(), Integer.BYTES);
        for (int i = 0; i < ascending.size(); i++) {
            packed.putLittleEndian(ascending.get(i), width);
        }
        target.writeString(packed.contents());
        packed.clear();
    }

    @Override
    boolean isAtEnd() {
        return remaining() == 0;
    }

    @Override
    void decode(ItemList into) throws RdbException {
        long number = signed(width);
        require(into.size() == 0 || number > into.number(into.size() - 1), "an intset is out of order");
        into.add(number);
    }
}
