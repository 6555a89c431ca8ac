package dev.cinnabar.replication;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Reads a {@link Payload} from its start, on a thread that may wait for more of it to arrive. */
final class PayloadStream extends InputStream {
    private static final long PATIENCE_MILLIS = 20;

    private final Payload payload;
    private final BooleanSupplier abandoned;
    private final Semaphore news = new Semaphore(0);
    private final Spool.Cursor cursor;

    PayloadStream(Payload payload, BooleanSupplier abandoned) {
        this.payload = payload;
        this.abandoned = abandoned;
        cursor = payload.open(news::release);
    }

    /** Waits until it can tell whether the whole payload has at most this many bytes. */
    boolean isNoLongerThan(long bytes) throws IOException {
        while (!payload.isFinished() && payload.spool().end() <= bytes) {
            awaitNews();
        }
        return payload.spool().end() <= bytes;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
        while (!payload.isAtEnd(cursor)) {
            checkWanted();
            int length = cursor.read(target, offset, most);
            payload.noteRead();
            if (length > 0 || most == 0) {
                return length;
            }
            awaitNews();
        }
        return -1;
    }

    @Override
    public void close() {
        cursor.close();
    }

    private void awaitNews() throws IOException {
        checkWanted();
        try {
            if (news.tryAcquire(PATIENCE_MILLIS, MILLISECONDS)) {
                news.drainPermits();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    private void checkWanted() throws IOException {
        if (abandoned.getAsBoolean()) {
            throw new IOException("the transfer was broken off");
        }
    }
}
