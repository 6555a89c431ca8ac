package dev.cinnabar.app.cli;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Reply.Kind;
import dev.cinnabar.bytes.Words;
import java.util.List;

/** For people: types are named, strings are quoted, and the items of collections are numbered and indented. */
final class ScreenFormat implements Format {
    @Override
    public void append(Reply reply, StringBuilder text) {
        if (isInvalidation(reply)) {
            text.append("-> invalidate: ")
                    .append(reply.items().getLast().items().stream()
                            .map(key -> "'" + key.bytes() + "'")
                            .collect(joining(", ")));
        } else {
            append(reply, 0, text);
        }
    }

    /** The first line goes on where the text ends; the others are indented. */
    private static void append(Reply reply, int indent, StringBuilder text) {
        switch (reply.kind()) {
            case STATUS, VERBATIM -> text.append(reply.bytes());
            case BULK -> text.append(Words.quote(reply.bytes()));
            case NIL -> text.append("(nil)");
            case ERROR -> text.append("(error) ").append(reply.bytes());
            case INTEGER -> text.append("(integer) ").append(reply.number());
            case DOUBLE -> text.append("(double) ").append(reply.bytes());
            case BIG_NUMBER -> text.append("(big number) ").append(reply.bytes());
            case BOOLEAN -> text.append('(').append(reply.bytes()).append(')');
            case ARRAY -> appendItems(reply, ')', "(empty array)", indent, text);
            case PUSH -> appendItems(reply, ')', "(empty push)", indent, text);
            case SET -> appendItems(reply, '~', "(empty set)", indent, text);
            case MAP -> appendItems(reply, '#', "(empty hash)", indent, text);
        }
    }

    private static void appendItems(Reply collection, char mark, String ifEmpty, int indent, StringBuilder text) {
        List<Reply> items = collection.items();
        int step = itemsInEntry(collection);
        int digits = Integer.toString(items.size() / step).length();
        int inner = indent + digits + 2;
        text.append(items.isEmpty() ? ifEmpty : "");
        for (int index = 0; index < items.size(); index += step) {
            if (index > 0) {
                text.append('\n').repeat(' ', indent);
            }
            String number = Integer.toString(index / step + 1);
            text.repeat(' ', digits - number.length())
                    .append(number)
                    .append(mark)
                    .append(' ');
            append(items.get(index), inner, text);
            if (collection.kind() == Kind.MAP) {
                text.append(" => ");
                if (hasSeveralLines(items.get(index + 1))) {
                    text.append('\n').repeat(' ', inner);
                }
                append(items.get(index + 1), inner, text);
            }
        }
    }

    private static boolean hasSeveralLines(Reply reply) {
        return reply instanceof Reply.Array
                && !reply.items().isEmpty()
                && (reply.items().size() > itemsInEntry(reply)
                        || hasSeveralLines(reply.items().getLast()));
    }

    private static int itemsInEntry(Reply collection) {
        return collection.kind() == Kind.MAP ? 2 : 1;
    }

    private static boolean isInvalidation(Reply reply) {
        return reply.kind() == Kind.PUSH
                && reply.items().size() == 2
                && reply.items().getFirst().bytes().is("INVALIDATE")
                && reply.items().getLast().kind() == Kind.ARRAY;
    }
}
