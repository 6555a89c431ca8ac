package dev.cinnabar.lua.library;

import dev.cinnabar.lua.Arguments;
import dev.cinnabar.lua.Buffer;
import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.LuaTable;
import dev.cinnabar.lua.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code cmsgpack} library. */
final class MessagePackLibrary {
    private MessagePackLibrary() {}

    static LuaTable create() {
        LuaTable library = new LuaTable();
        library.define("_NAME", LuaString.of("cmsgpack"));
        library.define("_VERSION", LuaString.of("lua-cmsgpack 0.4.0"));
        library.defineFunction("pack", MessagePackLibrary::pack);
        library.defineFunction("unpack", args -> unpack(args, 0, 0));
        library.defineFunction("unpack_one", args -> unpack(args, 1, args.integer(2, 0)));
        library.defineFunction("unpack_limit", args -> unpack(args, args.integer(2), args.integer(3, 0)));
        return library;
    }

    private static Object pack(Arguments args) {
        args.check(args.count() > 0, 0, "MessagePack pack needs input.");
        Buffer output = new Buffer(args.lua());
        MessagePackEncoder encoder = new MessagePackEncoder(args.lua(), output);
        for (int position = 1; position <= args.count(); position++) {
            encoder.value(args.get(position), 0);
        }
        return output.toLuaString();
    }

    /** With a limit or an offset, the values follow the offset of what is left, or -1. */
    private static Object unpack(Arguments args, long limit, long offset) {
        LuaState lua = args.lua();
        LuaString input = args.string(1);
        if (offset < 0 || limit < 0) {
            throw lua.error("Invalid request to unpack with offset of " + (int) offset + " and limit of "
                    + input.length() + ".");
        } else if (offset > input.length()) {
            throw lua.error("Start offset " + (int) offset + " greater than input length " + input.length() + ".");
        }
        boolean all = limit == 0 && offset == 0;
        MessagePackDecoder decoder = new MessagePackDecoder(lua, input, (int) offset);
        List<@Nullable Object> values = new ArrayList<>();
        while (decoder.position() < input.length() && (all || values.size() < limit)) {
            if (values.size() + 1 >= LuaState.MAX_NATIVE_VALUES) {
                throw lua.error(MessagePackDecoder.TOO_MANY_VALUES);
            }
            values.add(decoder.value(0));
        }
        double rest = decoder.position() == input.length() ? -1 : decoder.position();
        return all ? values.toArray() : Values.prepend(rest, values.toArray());
    }
}
