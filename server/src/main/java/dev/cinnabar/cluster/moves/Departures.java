package dev.cinnabar.cluster.moves;

import dev.cinnabar.cluster.bus.SlotSet;
import dev.cinnabar.commands.Server;
import dev.cinnabar.log.Feed;
import dev.cinnabar.resp.Arguments;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Picks the writes to the moving slots out of the log, and sends them on. Whichever loop drains the log runs it. */
final class Departures implements Feed.Sink {
    private final SlotSet slots;
    private final Outlet outlet;
    private final SlotFinder finder;
    private final RequestQueue queue = new RequestQueue();
    private final Arguments words = new Arguments();
    private final AtomicLong offset = new AtomicLong();
    private volatile @Nullable String problem;

    Departures(Server server, SlotSet slots, Outlet outlet) {
        this.slots = slots;
        this.outlet = outlet;
        finder = new SlotFinder(server);
    }

    /** How many bytes it has sent. */
    long offset() {
        return offset.get();
    }

    /** Why the stream has a gap, if it has. */
    @Nullable
    String problem() {
        return problem;
    }

    /** MULTI and EXEC stay behind, as nobody sees the slots at the other end until the stream is whole. */
    @Override
    public void accept(byte[] bytes, int length) {
        if (problem != null) {
            return;
        }
        try {
            ByteArrayOutputStream picked = new ByteArrayOutputStream();
            queue.add(ByteBuffer.wrap(bytes, 0, length));
            while (queue.next(words)) {
                if (slots.contains(finder.slot(finder.command(words), words))) {
                    queue.copyLastTo(picked);
                }
            }
            if (picked.size() > 0) {
                offset.addAndGet(picked.size());
                outlet.send(picked.toByteArray());
            }
        } catch (ProtocolException | OutOfMemoryError e) {
            problem = "A write could not be passed on: " + e.getMessage();
        }
    }

    @Override
    public void caughtUp(long position) {}
}
