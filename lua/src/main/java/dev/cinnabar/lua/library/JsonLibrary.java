package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.NumberFormat;
import dev.cinnabar.lua.Userdata;
import dev.cinnabar.lua.Values;
import java.util.List;
import java.util.Locale;

/** One instance of the {@code cjson} library, with its settings. As in Redis, they outlast the script that set them. */
final class JsonLibrary {
    /** Whatever the settings say: both directions recurse. */
    static final int MAX_DEPTH = 4000;
    /** A table whose metatable has this field set is an array, even when it is empty. */
    static final LuaString ARRAY_MARK = LuaString.of("__is_cjson_array");

    /** Whether infinities and NaN are encoded: not at all, as C prints them, or as null. */
    enum NonFinite {
        OFF,
        ON,
        NULL
    }

    int encodeMaxDepth = 1000;
    int decodeMaxDepth = 1000;
    int precision = NumberFormat.DEFAULT_PRECISION;
    int sparseRatio = 2;
    int sparseSafe = 10;
    boolean convertsSparse;
    NonFinite nonFinite = NonFinite.OFF;
    boolean decodesInvalidNumbers = true;
    boolean marksArrays;
    /** Remembered for scripts that read it back; buffers are never kept. */
    private boolean keepsBuffer = true;

    LuaTable create() {
        LuaTable cjson = new LuaTable();
        cjson.define("null", Userdata.NULL);
        cjson.define("_NAME", LuaString.of("cjson"));
        cjson.define("_VERSION", LuaString.of("2.1.0"));
        cjson.defineFunction("new", args -> new JsonLibrary().create());
        cjson.defineFunction(
                "encode",
                args -> new JsonEncoder(args.lua(), this).encode(single(args).get(1)));
        cjson.defineFunction(
                "decode", args -> new JsonDecoder(args.lua(), this, single(args).string(1)).decode());
        cjson.defineFunction("encode_sparse_array", this::configureSparseArrays);
        cjson.defineFunction("encode_max_depth", args -> {
            encodeMaxDepth = integer(atMost(1, args), 1, encodeMaxDepth, 1, Integer.MAX_VALUE);
            return (double) encodeMaxDepth;
        });
        cjson.defineFunction("decode_max_depth", args -> {
            decodeMaxDepth = integer(atMost(1, args), 1, decodeMaxDepth, 1, Integer.MAX_VALUE);
            return (double) decodeMaxDepth;
        });
        cjson.defineFunction("encode_number_precision", args -> {
            precision = integer(atMost(1, args), 1, precision, 1, NumberFormat.DEFAULT_PRECISION);
            return (double) precision;
        });
        defineSwitches(cjson);
        return cjson;
    }

    private void defineSwitches(LuaTable cjson) {
        cjson.defineFunction("encode_keep_buffer", args -> {
            keepsBuffer = isOn(atMost(1, args), keepsBuffer);
            return keepsBuffer;
        });
        cjson.defineFunction("encode_invalid_numbers", this::configureNonFinite);
        cjson.defineFunction("decode_invalid_numbers", args -> {
            decodesInvalidNumbers = isOn(atMost(1, args), decodesInvalidNumbers);
            return decodesInvalidNumbers;
        });
        cjson.defineFunction("decode_array_with_array_mt", args -> {
            marksArrays = isOn(atMost(1, args), marksArrays);
            return marksArrays;
        });
    }

    private Object configureNonFinite(Arguments args) {
        if (atMost(1, args).get(1) != null) {
            nonFinite = NonFinite.valueOf(choice(args, "off", "on", "null").toUpperCase(Locale.ROOT));
        }
        return nonFinite == NonFinite.NULL ? LuaString.of("null") : (Object) (nonFinite == NonFinite.ON);
    }

    private Object configureSparseArrays(Arguments args) {
        convertsSparse = isOn(atMost(3, args), convertsSparse);
        sparseRatio = integer(args, 2, sparseRatio, 0, Integer.MAX_VALUE);
        sparseSafe = integer(args, 3, sparseSafe, 0, Integer.MAX_VALUE);
        return Values.pack(convertsSparse, (double) sparseRatio, (double) sparseSafe);
    }

    private static Arguments single(Arguments args) {
        args.check(args.count() == 1, 1, "expected 1 argument");
        return args;
    }

    private static Arguments atMost(int count, Arguments args) {
        args.check(args.count() <= count, count + 1, "found too many arguments");
        return args;
    }

    private static int integer(Arguments args, int position, int current, int min, int max) {
        int value = args.int32(position, current);
        args.check(value >= min && value <= max, 1, "expected integer between " + min + " and " + max);
        return value;
    }

    private static boolean isOn(Arguments args, boolean current) {
        return args.get(1) == null ? current : choice(args, "off", "on").equals("on");
    }

    private static String choice(Arguments args, String... words) {
        if (args.get(1) instanceof Boolean on) {
            return on ? "on" : "off";
        }
        return args.option(1, List.of(words));
    }
}
