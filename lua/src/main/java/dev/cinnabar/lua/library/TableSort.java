package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Operators;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import org.jspecify.annotations.Nullable;

/**
 * {@code table.sort}: Sedgewick's quicksort with a median of three. It is not stable, and scripts see how it orders
 * equal elements, so the choice of algorithm has to be Lua's.
 */
final class TableSort {
    private final LuaState lua;
    private final LuaTable table;
    private final @Nullable LuaFunction order;

    private TableSort(Arguments args) {
        lua = args.lua();
        table = args.table(1);
        order = args.get(2) == null ? null : args.function(2);
    }

    static Object sort(Arguments args) {
        new TableSort(args).sortRange(1, args.table(1).length());
        return Values.none();
    }

    /** Recurses only into the smaller side, so the depth is logarithmic. */
    private void sortRange(int from, int to) {
        int low = from;
        int high = to;
        while (low < high && !sortSamples(low, high)) {
            int pivot = partition(low, high);
            if (pivot - low < high - pivot) {
                sortRange(low, pivot - 1);
                low = pivot + 1;
            } else {
                sortRange(pivot + 1, high);
                high = pivot - 1;
            }
        }
    }

    /** Orders the first, middle and last element. Returns true if the range has no others. */
    private boolean sortSamples(int low, int high) {
        swapIfLess(high, low);
        int middle = (low + high) >>> 1;
        if (middle > low && !swapIfLess(middle, low)) {
            swapIfLess(high, middle);
        }
        return high - low <= 2;
    }

    private int partition(int low, int high) {
        swap((low + high) >>> 1, high - 1);
        Object pivot = table.get(high - 1);
        int left = low;
        int right = high - 1;
        while (true) {
            while (less(table.get(++left), pivot)) {
                checkOrder(left <= high);
            }
            while (less(pivot, table.get(--right))) {
                checkOrder(right >= low);
            }
            if (right < left) {
                swap(high - 1, left);
                return left;
            }
            swap(left, right);
        }
    }

    private void checkOrder(boolean withinRange) {
        if (!withinRange) {
            throw lua.error("invalid order function for sorting");
        }
    }

    private boolean swapIfLess(int first, int second) {
        boolean less = less(table.get(first), table.get(second));
        if (less) {
            swap(first, second);
        }
        return less;
    }

    private void swap(int first, int second) {
        Object value = table.get(first);
        table.put(first, table.get(second));
        table.put(second, value);
    }

    private boolean less(@Nullable Object a, @Nullable Object b) {
        if (order != null) {
            return Values.isTrue(Values.first(lua.callBack(Site.NATIVE, order, a, b)));
        }
        lua.spend(1);
        return Operators.less(lua, Site.NATIVE, a, b);
    }
}
