package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Reply;
import dev.cinnabar.bytes.Words;
import java.util.List;

/** A way in which {@code redis-cli} shows replies. The text has one character for each byte. */
interface Format {
    /** Adds the reply, without the end of its last line. */
    void append(Reply reply, StringBuilder text);

    /** For pipes: values as they are, with a delimiter between them. */
    record Raw(String delimiter) implements Format {
        @Override
        public void append(Reply reply, StringBuilder text) {
            switch (reply.kind()) {
                case ERROR -> text.append(reply.bytes()).append('\n');
                case BOOLEAN -> text.append('(').append(reply.bytes()).append(')');
                case ARRAY, SET, PUSH -> appendAll(reply.items(), delimiter, delimiter, text);
                case MAP -> appendAll(reply.items(), " ", delimiter, text);
                default -> text.append(reply.bytes());
            }
        }
    }

    /** One line, on which nesting is lost. */
    record Csv() implements Format {
        @Override
        public void append(Reply reply, StringBuilder text) {
            switch (reply.kind()) {
                case ERROR -> text.append("ERROR,").append(Words.quote(reply.bytes()));
                case STATUS, BULK, VERBATIM -> text.append(Words.quote(reply.bytes()));
                case NIL -> text.append("NULL");
                case ARRAY, SET, PUSH, MAP -> appendAll(reply.items(), ",", ",", text);
                default -> text.append(reply.bytes());
            }
        }
    }

    /** The separators come after odd and even items in turn. */
    default void appendAll(List<Reply> items, String afterKey, String afterValue, StringBuilder text) {
        for (int index = 0; index < items.size(); index++) {
            if (index > 0) {
                text.append(index % 2 == 1 ? afterKey : afterValue);
            }
            append(items.get(index), text);
        }
    }
}
