package dev.cinnabar.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One RESP2 or RESP3 reply. Equal replies were the same bytes on the wire.
 *
 * <p>{@link #toString()} is meant for assertions. A bulk string is its bare text; other scalars keep their marker
 * ({@code +OK}, {@code -ERR no}, {@code :1}, {@code ,1.5}, {@code #t}, {@code _}); RESP2's nulls are {@code nil} and
 * {@code *nil}; aggregates are {@code [a, b]}, {@code {a=b}}, {@code ~[a]} and {@code >[a]}.
 *
 * @param type the marker byte
 * @param text a scalar's bytes, one character each; null for aggregates and RESP2's nulls
 * @param items an aggregate's elements, keys and values alternating in a map; otherwise null
 */
public record Reply(char type, String text, List<Reply> items) {
    public boolean isError() {
        return type == '-' || type == '!';
    }

    public boolean isNull() {
        return type == '_' || (text == null && items == null);
    }

    public long integer() {
        return Long.parseLong(text);
    }

    public byte[] bytes() {
        return text.getBytes(ISO_8859_1);
    }

    public Reply get(int index) {
        return items.get(index);
    }

    /** The text of each element. */
    public List<String> texts() {
        return items.stream().map(Reply::text).toList();
    }

    /** The value after the element {@code name}, in a map or in the flat array that stands for one in RESP2. */
    public Reply field(String name) {
        for (int i = 0; i < items.size(); i += 2) {
            if (name.equals(get(i).text)) {
                return get(i + 1);
            }
        }
        throw new AssertionError("No field " + name + " in " + this);
    }

    @Override
    public String toString() {
        if (items == null) {
            return switch (type) {
                case '$' -> text == null ? "nil" : text;
                case '*' -> "*nil";
                default -> type + text;
            };
        }
        if (type == '%') {
            return IntStream.range(0, items.size() / 2)
                    .mapToObj(i -> get(2 * i) + "=" + get(2 * i + 1))
                    .collect(joining(", ", "{", "}"));
        }
        return type == '*' ? items.toString() : type + items.toString();
    }
}
