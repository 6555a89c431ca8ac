package dev.cinnabar.persistence.snapshots;

import java.io.IOException;

/** Writers changed keys so much faster than the disk took their old values that a snapshot gave up. Another may succeed. */
public final class BacklogException extends IOException {
    private static final long serialVersionUID = 1;

    BacklogException(long bytes) {
        super("the disk fell " + (bytes >> 20) + " MB behind the changes");
    }
}
