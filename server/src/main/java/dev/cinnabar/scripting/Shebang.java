package dev.cinnabar.scripting;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import dev.cinnabar.resp.CommandException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first line of a source that starts with "#!". It gives a script its flags, and a library its name. */
final class Shebang {
    private static final String FLAGS = "flags=";
    private static final String NAME = "name=";

    private Shebang() {}

    /** The Lua of a source. The line break after a shebang stays, so that lines keep their numbers. */
    static byte[] code(Slice source) {
        int start = isPresent(source) ? lineEnd(source) : 0;
        return Arrays.copyOfRange(source.array(), source.offset() + start, source.offset() + source.length());
    }

    /** Null if there is no shebang. */
    static @Nullable Set<ScriptFlag> scriptFlags(Slice source) {
        if (!isPresent(source)) {
            return null;
        }
        List<String> words = words(source, "ERR Invalid script shebang", "ERR Invalid engine in script shebang");
        if (!words.getFirst().equals("#!lua")) {
            throw new CommandException("ERR Unexpected engine in script shebang: " + words.getFirst());
        }
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        for (String option : words.subList(1, words.size())) {
            if (!option.startsWith(FLAGS)) {
                throw new CommandException("ERR Unknown lua shebang option: " + option);
            } else if (option.length() > FLAGS.length()) {
                addFlags(option.substring(FLAGS.length()), flags);
            }
        }
        return flags;
    }

    private static void addFlags(String list, Set<ScriptFlag> flags) {
        for (String word : list.split(",", -1)) {
            ScriptFlag flag = ScriptFlag.named(word);
            if (flag == null) {
                throw new CommandException("ERR Unexpected flag in script shebang: " + word);
            }
            flags.add(flag);
        }
    }

    static String libraryName(Slice source) {
        if (!isPresent(source)) {
            throw new CommandException("ERR Missing library metadata");
        }
        List<String> words = words(source, "ERR Invalid library metadata", "ERR Invalid library metadata");
        String name = null;
        for (String option : words.subList(1, words.size())) {
            if (!option.regionMatches(true, 0, NAME, 0, NAME.length())) {
                throw new CommandException("ERR Invalid metadata value given: " + option);
            } else if (name != null) {
                throw new CommandException("ERR Invalid metadata value, name argument was given multiple times");
            }
            name = option.substring(NAME.length());
        }
        String engine = words.getFirst().substring(2);
        if (name == null) {
            throw new CommandException("ERR Library name was not given");
        } else if (!Library.isValidName(name)) {
            throw new CommandException("ERR " + Library.NAME_RULE);
        } else if (!engine.equalsIgnoreCase("lua")) {
            throw new CommandException("ERR Engine '" + engine + "' not found");
        }
        return name;
    }

    private static boolean isPresent(Slice source) {
        return source.length() >= 2 && source.byteAt(0) == '#' && source.byteAt(1) == '!';
    }

    private static int lineEnd(Slice source) {
        int end = 0;
        while (end < source.length() && source.byteAt(end) != '\n' && source.byteAt(end) != 0) {
            end++;
        }
        return end;
    }

    private static List<String> words(Slice source, String ifUnfinished, String ifMalformed) {
        int end = lineEnd(source);
        if (end == source.length() || source.byteAt(end) != '\n') {
            throw new CommandException(ifUnfinished);
        }
        List<Slice> words = Words.split(source.array(), source.offset(), source.offset() + end);
        if (words == null) {
            throw new CommandException(ifMalformed);
        }
        return words.stream().map(Slice::toString).toList();
    }
}
