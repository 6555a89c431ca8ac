package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Reply;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.util.HexFormat;
import java.util.List;

/**
 * JSON as {@code redis-cli} writes it, which no parser takes for an error or an infinity.
 *
 * @param keepsToAscii whether strings are quoted as on a terminal first
 */
record JsonFormat(boolean keepsToAscii) implements Format {
    private static final String ESCAPED = "\"\\\n\r\t\b\f";
    private static final String ESCAPE_LETTERS = "\"\\nrtbf";

    @Override
    public void append(Reply reply, StringBuilder text) {
        switch (reply.kind()) {
            case ERROR -> appendString(reply.bytes(), text.append("error:"));
            case STATUS, BULK, VERBATIM -> appendString(reply.bytes(), text);
            case NIL -> text.append("null");
            case ARRAY, SET, PUSH -> {
                appendAll(reply.items(), ",", ",", text.append('['));
                text.append(']');
            }
            case MAP -> appendMap(reply.items(), text);
            default -> text.append(reply.bytes());
        }
    }

    private void appendMap(List<Reply> items, StringBuilder text) {
        text.append('{');
        for (int index = 0; index < items.size(); index += 2) {
            StringBuilder key = new StringBuilder();
            append(items.get(index), key);
            text.append(index == 0 ? "" : ",");
            if (key.indexOf("\"") == 0 || items.get(index) instanceof Reply.Refusal) {
                text.append(key);
            } else {
                escape(key.toString(), text);
            }
            append(items.get(index + 1), text.append(':'));
        }
        text.append('}');
    }

    private void appendString(Slice bytes, StringBuilder text) {
        if (keepsToAscii) {
            text.append(Words.quote(bytes).replace("\\", "\\\\"));
        } else {
            escape(bytes.toString(), text);
        }
    }

    private static void escape(String bytes, StringBuilder text) {
        text.append('"');
        for (int index = 0; index < bytes.length(); index++) {
            char next = bytes.charAt(index);
            int escape = ESCAPED.indexOf(next);
            if (escape >= 0) {
                text.append('\\').append(ESCAPE_LETTERS.charAt(escape));
            } else if (next < ' ') {
                text.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                text.append(next);
            }
        }
        text.append('"');
    }
}
