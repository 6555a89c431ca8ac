package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.bytes.Slice;
import java.util.List;

/** A reply in RESP2. */
public sealed interface Reply {
    record Status(String text) implements Reply {}

    record Refusal(String text) implements Reply {}

    record Count(long number) implements Reply {
        @Override
        public String text() {
            return Long.toString(number);
        }
    }

    record Bulk(Slice bytes) implements Reply {
        @Override
        public String text() {
            return new String(bytes.toByteArray(), UTF_8);
        }
    }

    record Array(List<Reply> items) implements Reply {
        @Override
        public String text() {
            return items.stream().map(Reply::text).collect(joining("\n"));
        }
    }

    record Nil() implements Reply {
        @Override
        public String text() {
            return "";
        }
    }

    /** An array has a line for each item. */
    String text();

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
