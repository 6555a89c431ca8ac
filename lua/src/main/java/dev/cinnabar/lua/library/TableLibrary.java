package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaFunction;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import org.jspecify.annotations.Nullable;

/** The {@code table} library. */
final class TableLibrary {
    private TableLibrary() {}

    static LuaTable create() {
        LuaTable library = new LuaTable();
        library.defineFunction("concat", TableLibrary::concat);
        library.defineFunction("foreach", TableLibrary::forEach);
        library.defineFunction("foreachi", TableLibrary::forEachIndex);
        library.defineFunction("getn", args -> (double) args.table(1).length());
        library.defineFunction("maxn", TableLibrary::largestKey);
        library.defineFunction("insert", TableLibrary::insert);
        library.defineFunction("remove", TableLibrary::remove);
        library.defineFunction("setn", TableLibrary::refuseSetn);
        library.defineFunction("sort", TableSort::sort);
        return library;
    }

    private static Object concat(Arguments args) {
        LuaString separator = args.string(2, LuaString.EMPTY);
        LuaTable table = args.table(1);
        int first = args.int32(3, 1);
        int last = args.int32(4, table.length());
        Buffer text = new Buffer(args.lua());
        for (long index = first; index <= last; index++) {
            args.lua().spend(1);
            Object value = table.get((double) index);
            LuaString part = Values.toLuaString(value);
            if (part == null) {
                throw args.lua()
                        .error("invalid value (%s) at index %s in table for 'concat'"
                                .formatted(Values.typeName(value), index));
            }
            text.add(part);
            text.add(index < last ? separator : LuaString.EMPTY);
        }
        return text.toLuaString();
    }

    private static Object forEach(Arguments args) {
        LuaTable table = args.table(1);
        LuaFunction visitor = args.function(2);
        for (int at = table.first(); at != LuaTable.NO_POSITION; ) {
            Object key = table.keyAt(at);
            Object verdict = visit(args, visitor, key, table.valueAt(at));
            if (verdict != null) {
                return verdict;
            }
            at = table.next(table.positionOf(key));
        }
        return Values.none();
    }

    private static Object forEachIndex(Arguments args) {
        LuaTable table = args.table(1);
        LuaFunction visitor = args.function(2);
        for (int index = 1, length = table.length(); index <= length; index++) {
            Object verdict = visit(args, visitor, (double) index, table.get(index));
            if (verdict != null) {
                return verdict;
            }
        }
        return Values.none();
    }

    private static @Nullable Object visit(
            Arguments args, LuaFunction visitor, @Nullable Object key, @Nullable Object value) {
        return Values.first(args.lua().callBack(Site.NATIVE, visitor, key, value));
    }

    private static Object largestKey(Arguments args) {
        LuaTable table = args.table(1);
        double largest = 0;
        for (int at = table.first(); at != LuaTable.NO_POSITION; at = table.next(at)) {
            args.lua().spend(1);
            if (table.keyAt(at) instanceof Double key && key > largest) {
                largest = key;
            }
        }
        return largest;
    }

    private static Object insert(Arguments args) {
        LuaTable table = args.table(1);
        if (args.count() != 2 && args.count() != 3) {
            throw args.lua().error("wrong number of arguments to 'insert'");
        }
        int end = table.length() + 1;
        int position = args.count() == 2 ? end : args.int32(2);
        for (int index = end; index > position; index--) {
            args.lua().spend(1);
            table.put(index, table.get(index - 1));
        }
        table.put(position, args.get(args.count()));
        return Values.none();
    }

    private static @Nullable Object remove(Arguments args) {
        LuaTable table = args.table(1);
        int last = table.length();
        int position = args.int32(2, last);
        if (position < 1 || position > last) {
            return Values.none();
        }
        Object removed = table.get(position);
        for (int index = position; index < last; index++) {
            args.lua().spend(1);
            table.put(index, table.get(index + 1));
        }
        table.put(last, null);
        return removed;
    }

    private static Object refuseSetn(Arguments args) {
        throw args.get(1) instanceof LuaTable ? args.lua().error("'setn' is obsolete") : args.wrongType(1, "table");
    }
}
