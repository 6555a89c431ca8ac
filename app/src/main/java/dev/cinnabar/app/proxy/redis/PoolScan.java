package dev.cinnabar.app.proxy.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * One step of a SCAN, which walks the servers one after another. The pool's cursor has three digits: a server's cursor, the
 * router's era and that server's place. A cursor of another era starts again, as keys may have moved to where it has been.
 */
final class PoolScan {
    private static final int LEAST_PLACES = 1024;
    private static final int ERAS = 16;
    private static final int LONGEST_CURSOR = 30;
    private static final String NO_KEYS_LEFT = "*2\r\n$1\r\n0\r\n*0\r\n";

    private final List<Backend> servers;
    private final List<Backend> live;
    private final int places;
    private final int era;

    PoolScan(Router router) {
        servers = router.scanOrder();
        live = router.primaries();
        places = Math.max(LEAST_PLACES, servers.size());
        era = router.era() % ERAS;
    }

    void step(Client client, Arguments args) {
        String cursor = args.text(1, LONGEST_CURSOR + 1);
        if (!cursor.matches("[0-9]{1," + LONGEST_CURSOR + "}")) {
            throw new CommandException("ERR invalid cursor");
        }
        BigInteger[] innerAndRest = new BigInteger(cursor).divideAndRemainder(base());
        boolean goesOn = innerAndRest[1].intValue() / places == era;
        int place = goesOn ? innerAndRest[1].intValue() % places : 0;
        if (place > 0 && place >= servers.size()) {
            throw new CommandException("ERR invalid cursor");
        }
        args.get(1).wrap(Slice.of(goesOn ? innerAndRest[0].toString() : "0"));
        Request request = client.newRequest();
        Resp.request(request.bytes(), args);
        if (servers.isEmpty()) {
            request.fail(Forwarding.NO_SERVER);
        } else if (live.contains(servers.get(place))) {
            request.then(done -> widenCursor(done, place)).dispatch(servers.get(place));
        } else {
            request.reply().add(NO_KEYS_LEFT);
            widenCursor(request, place);
            request.finish();
        }
    }

    private void widenCursor(Request done, int place) {
        Buffer reply = done.reply();
        if (Resp.isError(reply)) {
            return;
        }
        int start = reply.afterLine(reply.afterLine(0));
        int end = reply.afterLine(start);
        String inner = new String(reply.array(), start, end - start, ISO_8859_1).strip();
        if (!Resp.startsWith(reply, "*2\r\n$") || !inner.matches("[0-9]{1,20}")) {
            Merges.unexpected(done);
            return;
        }
        int nextPlace = inner.equals("0") ? place + 1 : place;
        BigInteger next = nextPlace == servers.size()
                ? BigInteger.ZERO
                : new BigInteger(inner).multiply(base()).add(BigInteger.valueOf((long) era * places + nextPlace));
        byte[] keys = Arrays.copyOfRange(reply.array(), end, reply.size());
        Resp.bulk(Resp.header(reply.clear(), '*', 2), Slice.of(next.toString())).add(keys);
    }

    private BigInteger base() {
        return BigInteger.valueOf((long) ERAS * places);
    }
}
