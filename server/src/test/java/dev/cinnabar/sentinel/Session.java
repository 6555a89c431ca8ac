package dev.cinnabar.sentinel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.net.Wire;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;

/** A simulated connection on which arrays of strings arrive. */
final class Session implements Wire.Listener {
    private final ReplyParser parser = new ReplyParser();
    private final BiConsumer<Session, List<String>> handler;
    Wire wire;
    boolean open = true;

    Session(Wire wire, BiConsumer<Session, List<String>> handler) {
        this.wire = wire;
        this.handler = handler;
    }

    static String bulk(String text) {
        return "$" + text.length() + "\r\n" + text + "\r\n";
    }

    static String array(Object... words) {
        StringBuilder text = new StringBuilder("*" + words.length + "\r\n");
        for (Object word : words) {
            text.append(bulk(word.toString()));
        }
        return text.toString();
    }

    void send(String text) {
        wire.send(text.getBytes(ISO_8859_1));
    }

    void close() {
        open = false;
        wire.close();
    }

    @Override
    public void received(ByteBuffer data) {
        try {
            for (Reply next = parser.next(data); next != null && open; next = parser.next(data)) {
                handler.accept(this, next.items().stream().map(Reply::text).toList());
            }
        } catch (ProtocolException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void closed(String reason) {
        open = false;
    }
}
