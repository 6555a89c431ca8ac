package dev.cinnabar.commands.introspection;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Parses the notation of {@link dev.cinnabar.commands.Declaration#syntax}. */
public final class Syntax {
    private static final Pattern SYMBOL = Pattern.compile("\\.\\.\\.|[\\[\\]<>()|]|[^\\s\\[\\]<>()|.]+|\\S");
    private static final Set<String> ENDINGS = Set.of("|", "]", ">", ")");
    private static final Map<String, String> TYPES =
            Map.of("int", "integer", "double", "double", "time", "unix-time", "pattern", "pattern", "key", "key");

    private final String text;
    private final Deque<String> symbols = new ArrayDeque<>();

    private Syntax(String text) {
        this.text = text;
        SYMBOL.matcher(text).results().forEach(symbol -> symbols.add(symbol.group()));
    }

    /** Throws {@link IllegalArgumentException} for a mistake in a declaration. */
    public static List<Argument> parse(String text) {
        Syntax syntax = new Syntax(text);
        List<Argument> arguments = syntax.sequence();
        syntax.check(syntax.symbols.isEmpty());
        return arguments;
    }

    private List<Argument> sequence() {
        List<Argument> arguments = new ArrayList<>();
        while (!symbols.isEmpty() && !ENDINGS.contains(symbols.getFirst())) {
            Argument next = item();
            if (!arguments.isEmpty() && arguments.getLast().introduces(next)) {
                next = next.after(arguments.removeLast());
            }
            arguments.add(next);
        }
        return arguments;
    }

    private Argument item() {
        String symbol = symbols.removeFirst();
        Argument item = switch (symbol) {
            case "[" -> choice("]").with(Argument.Flag.OPTIONAL);
            case "<" -> choice(">");
            case "(" -> choice(")");
            default -> word(symbol);
        };
        return takes("...") ? item.repeated() : item;
    }

    private Argument choice(String closer) {
        List<Argument> alternatives = new ArrayList<>();
        do {
            List<Argument> members = sequence();
            check(!members.isEmpty());
            alternatives.add(Argument.of("block", "-", members));
        } while (takes("|"));
        check(takes(closer));
        return Argument.of("oneof", "-or-", alternatives);
    }

    private Argument word(String word) {
        check(!word.startsWith("."));
        if (word.equals("\"\"")) {
            return new Argument("empty-string", Argument.PURE_TOKEN, "", Set.of(), List.of());
        } else if (word.equals(word.toUpperCase(Locale.ROOT))) {
            return new Argument(word.toLowerCase(Locale.ROOT), Argument.PURE_TOKEN, word, Set.of(), List.of());
        }
        String[] nameAndType = word.split(":", 2);
        check(nameAndType.length == 1 || TYPES.containsKey(nameAndType[1]));
        String type = nameAndType.length == 2 ? nameAndType[1] : word.equals("key") ? "key" : "";
        return new Argument(nameAndType[0], TYPES.getOrDefault(type, "string"), "", Set.of(), List.of());
    }

    private boolean takes(String symbol) {
        return symbol.equals(symbols.peekFirst()) && symbols.remove(symbol);
    }

    private void check(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("bad syntax \"" + text + "\" before " + symbols);
        }
    }
}
