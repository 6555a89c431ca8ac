package dev.cinnabar.commands.introspection;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A node of the tree that COMMAND DOCS gives for a command's arguments.
 *
 * @param token the keyword that comes first, or empty
 * @param parts the members of a {@code block} or the alternatives of a {@code oneof}
 */
public record Argument(String name, String type, String token, Set<Flag> flags, List<Argument> parts) {
    public static final String PURE_TOKEN = "pure-token";

    public enum Flag {
        OPTIONAL,
        MULTIPLE,
        /** The token is repeated with each value. */
        MULTIPLE_TOKEN
    }

    /** A lone part stands for itself. */
    static Argument of(String type, String separator, List<Argument> parts) {
        String name = parts.stream().map(Argument::name).collect(Collectors.joining(separator));
        return parts.size() == 1 ? parts.getFirst() : new Argument(name, type, "", Set.of(), parts);
    }

    /** A pure token may be the empty string. */
    boolean hasToken() {
        return !token.isEmpty() || type.equals(PURE_TOKEN);
    }

    public Argument with(Flag flag) {
        Set<Flag> more = EnumSet.of(flag);
        more.addAll(flags);
        return new Argument(name, type, token, more, parts);
    }

    Argument repeated() {
        Argument many = with(Flag.MULTIPLE);
        return token.isEmpty() ? many : many.with(Flag.MULTIPLE_TOKEN);
    }

    /** Whether {@code next} is the value that this keyword introduces. */
    boolean introduces(Argument next) {
        return type.equals(PURE_TOKEN)
                && flags.isEmpty()
                && next.token.isEmpty()
                && !next.flags.contains(Flag.OPTIONAL);
    }

    Argument after(Argument keyword) {
        return new Argument(name, type, keyword.token, flags, parts);
    }
}
