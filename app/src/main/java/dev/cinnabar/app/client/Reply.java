package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.bytes.Slice;
import java.util.List;

/** A reply in RESP2 or RESP3. */
public sealed interface Reply {
    enum Kind {
        STATUS,
        ERROR,
        INTEGER,
        BULK,
        NIL,
        DOUBLE,
        BIG_NUMBER,
        BOOLEAN,
        VERBATIM,
        ARRAY,
        SET,
        MAP,
        PUSH
    }

    record Status(Slice bytes) implements Reply {
        @Override
        public Kind kind() {
            return Kind.STATUS;
        }
    }

    record Refusal(Slice bytes) implements Reply {
        @Override
        public Kind kind() {
            return Kind.ERROR;
        }
    }

    record Count(long number) implements Reply {
        @Override
        public Kind kind() {
            return Kind.INTEGER;
        }

        @Override
        public Slice bytes() {
            return Slice.of(Long.toString(number));
        }
    }

    record Bulk(Slice bytes) implements Reply {
        @Override
        public Kind kind() {
            return Kind.BULK;
        }
    }

    /** Any value that only RESP3 has. A boolean is "true" or "false", and a verbatim string is without its format. */
    record Scalar(Kind kind, Slice bytes) implements Reply {}

    /** Also a set, a push, or a map, whose keys and values alternate. */
    record Array(Kind kind, List<Reply> items) implements Reply {
        @Override
        public Slice bytes() {
            return Slice.of(items.stream().map(item -> item.bytes().toString()).collect(joining("\n")));
        }
    }

    record Nil() implements Reply {
        @Override
        public Kind kind() {
            return Kind.NIL;
        }

        @Override
        public Slice bytes() {
            return Slice.of("");
        }
    }

    Kind kind();

    /** An array has a line for each item. */
    Slice bytes();

    default String text() {
        return new String(bytes().toByteArray(), UTF_8);
    }

    default long number() {
        throw new ToolException("expected a number, but the server replied '" + text() + "'");
    }

    default List<Reply> items() {
        throw new ToolException("expected an array, but the server replied '" + text() + "'");
    }

    /** In an array of names and values. */
    default Reply field(String name) {
        List<Reply> items = items();
        for (int index = 0; index + 1 < items.size(); index += 2) {
            if (items.get(index).text().equals(name)) {
                return items.get(index + 1);
            }
        }
        throw new ToolException("the server's reply has no field " + name);
    }
}
