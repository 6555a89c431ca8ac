package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Session;
import dev.cinnabar.bytes.Slice;

/** Forwards one client's requests. */
final class MemcachedSession implements Session {
    private static final String BAD_LINE = "CLIENT_ERROR bad command line format";

    private final Client client;
    private final RequestParser parser = new RequestParser();
    private final MultiGet multiGet;
    private final Slice key = new Slice();

    MemcachedSession(Client client) {
        this.client = client;
        multiGet = new MultiGet(client.lane().arrays());
    }

    @Override
    public int serve(byte[] bytes, int from, int to) {
        return switch (parser.parse(bytes, from, to)) {
            case INCOMPLETE -> INCOMPLETE;
            case SINGLE -> forward(bytes);
            case SEVERAL -> {
                multiGet.split(client.newRequest(), bytes, parser);
                yield parser.end();
            }
            case UNKNOWN -> refuse("ERROR");
            case MALFORMED -> refuse(BAD_LINE);
            case MALFORMED_STORAGE -> refuseAndLeave(BAD_LINE, to);
            case BAD_DATA -> refuseAndLeave("CLIENT_ERROR bad data chunk", to);
            case LINE_TOO_LONG -> refuseAndLeave("CLIENT_ERROR line too long", to);
            case VALUE_TOO_LONG -> refuseAndLeave("SERVER_ERROR object too large for cache", to);
            case OTHER_PROTOCOL ->
                refuseAndLeave("CLIENT_ERROR the proxy speaks neither HTTP nor the binary or meta protocol", to);
            case QUIT -> {
                client.leave();
                yield to;
            }
        };
    }

    @Override
    public long neededBytes() {
        return parser.neededBytes();
    }

    /**
     * The server never sees {@code noreply}, as it would still report some errors, and nobody could tell whose they were. Its
     * reply is dropped here instead.
     */
    private int forward(byte[] bytes) {
        Request request = client.newRequest();
        if (parser.isNoreply()) {
            request.bytes()
                    .add(bytes, parser.start(), parser.argumentsEnd() - parser.start())
                    .endLine();
            client.input().copy(parser.lineEnd(), parser.end() - parser.lineEnd(), request.bytes());
            request.then(answered -> answered.reply().clear());
        } else {
            client.input().copy(parser.start(), parser.end() - parser.start(), request.bytes());
        }
        int shard =
                client.lane().router().shardOf(key.wrap(bytes, parser.keyStart(), parser.keyEnd() - parser.keyStart()));
        key.clear();
        request.dispatch(shard);
        return parser.end();
    }

    private int refuse(String error) {
        client.reply((error + "\r\n").getBytes(US_ASCII));
        return parser.end();
    }

    private int refuseAndLeave(String error, int to) {
        refuse(error);
        client.leave();
        return to;
    }
}
