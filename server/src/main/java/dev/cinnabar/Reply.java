package dev.cinnabar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command answered: null, one value, or a collection of replies, shaped as in RESP3. It is immutable.
 *
 * <p>Redis stores numbers as text, so any single value can be read in any form that its text allows. Asking for a form that
 * the reply does not have throws {@link IllegalStateException}. The reply of {@code EXEC} or of a script may hold errors, and
 * reading one of those throws {@link CinnabarException}.
 */
public final class Reply {
    enum Kind {
        NULL,
        VALUE,
        ERROR,
        LIST,
        MAP
    }

    static final Reply NULL = new Reply(Kind.NULL, Slice.of(""), List.of());

    private final Kind kind;
    private final Slice value;

    /** For a map, its names and values in turn. */
    private final List<Reply> items;

    private Reply(Kind kind, Slice value, List<Reply> items) {
        this.kind = kind;
        this.value = value;
        this.items = items;
    }

    static Reply of(Kind kind, Slice value) {
        return new Reply(kind, value, List.of());
    }

    static Reply of(Kind kind, List<Reply> items) {
        return new Reply(kind, NULL.value, Collections.unmodifiableList(items));
    }

    /** {@return whether there is no value, as when a key is missing or a blocking command has timed out} */
    public boolean isNull() {
        return kind == Kind.NULL;
    }

    /** {@return whether this item of a collection is an error} Its {@link #toString} is then the error's text. */
    public boolean isError() {
        return kind == Kind.ERROR;
    }

    /** {@return the value decoded as UTF-8, or null for a null reply} */
    public @Nullable String text() {
        return isNull() ? null : decode(single());
    }

    /** {@return a copy of the value, or null for a null reply} */
    public byte @Nullable [] bytes() {
        return isNull() ? null : single().toByteArray();
    }

    /** {@return the value as an integer} True and false are 1 and 0. */
    public long integer() {
        long number = Integers.parse(single());
        if (!Integers.isValid(number, value)) {
            throw isNot("an integer");
        }
        return number;
    }

    /** {@return the value as a floating-point number, such as a score} */
    public double real() {
        double number = Doubles.parse(single());
        if (Double.isNaN(number) && !value.is("NAN")) {
            throw isNot("a number");
        }
        return number;
    }

    /** {@return the items of an array or a set, or the names and values of a map in turn} */
    public List<Reply> list() {
        if (kind != Kind.LIST && kind != Kind.MAP) {
            throw isNot("a collection");
        }
        return items;
    }

    /** {@return the {@link #text} of each item of the {@link #list}, which may be null} */
    public List<@Nullable String> texts() {
        return list().stream().<@Nullable String>map(Reply::text).toList();
    }

    /** {@return the entries of a map, or of an array of names and values in turn, in their order} */
    public Map<String, Reply> map() {
        if (list().size() % 2 != 0) {
            throw isNot("a map");
        }
        Map<String, Reply> entries = new LinkedHashMap<>();
        for (int index = 0; index < items.size(); index += 2) {
            entries.put(items.get(index).toString(), items.get(index + 1));
        }
        return Collections.unmodifiableMap(entries);
    }

    /** {@return a value's text, {@code null}, {@code [a, b]} or {@code {name=value}}} */
    @Override
    public String toString() {
        return switch (kind) {
            case NULL -> "null";
            case VALUE, ERROR -> decode(value);
            case LIST -> items.toString();
            case MAP -> map().toString();
        };
    }

    private Slice single() {
        if (kind != Kind.VALUE) {
            throw isNot("a single value");
        }
        return value;
    }

    private RuntimeException isNot(String form) {
        return isError()
                ? new CinnabarException(toString())
                : new IllegalStateException("The reply is not %s: %.200s".formatted(form, this));
    }

    private static String decode(Slice bytes) {
        return new String(bytes.array(), bytes.offset(), bytes.length(), UTF_8);
    }
}
