package dev.cinnabar.app.proxy.core;

import io.netty.util.collection.IntObjectMap;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The requests that one was split into, and which of them has each of its keys. A part may be split again. */
public final class Parts extends AbstractList<Request> {
    private static final int MOST_KEPT_KEYS = 256;

    private final Request whole;
    private final List<Request> parts = new ArrayList<>();
    private int[] partOfKey = {};
    private int keys;
    private int unfinished;

    Parts(Request whole) {
        this.whole = whole;
    }

    @Override
    public Request get(int index) {
        return parts.get(index);
    }

    @Override
    public int size() {
        return parts.size();
    }

    /** How often {@link #forKey} was called. */
    public int keyCount() {
        return keys;
    }

    /** The index of the part that has the key with this index. */
    public int indexOfKey(int keyIndex) {
        return partOfKey[keyIndex];
    }

    /** The part for the next key, which is new and empty if that is the first of its shard. */
    public Request forKey(int shard) {
        IntObjectMap<Request> byShard = whole.lane().partsByShard;
        Request part = byShard.get(shard);
        if (part == null) {
            part = newPart();
            part.shard = shard;
            byShard.put(shard, part);
        }
        if (keys == partOfKey.length) {
            partOfKey = Arrays.copyOf(partOfKey, Math.max(16, 2 * keys));
        }
        partOfKey[keys++] = part.partIndex;
        part.keyCount++;
        return part;
    }

    /** A new, empty part. */
    public Request forServer(Backend server) {
        Request part = newPart();
        part.backend = server;
        return part;
    }

    /** The whole finishes when they all have. It must follow {@link #forKey} in the same call of a session. */
    public void dispatch() {
        unfinished = size() + 1;
        for (int i = 0; i < size(); i++) {
            whole.lane().partsByShard.remove(get(i).shard);
        }
        for (int i = 0; i < size(); i++) {
            Request part = get(i);
            if (part.backend == null) {
                part.dispatch(part.shard);
            } else {
                part.dispatch(part.backend);
            }
        }
        oneFinished();
    }

    void oneFinished() {
        if (--unfinished == 0) {
            whole.lane().pool().counts().add(Pool.Count.FRAGMENTS, size());
            whole.finish();
        }
    }

    void recycle() {
        parts.forEach(Request::recycle);
        parts.clear();
        partOfKey = keys > MOST_KEPT_KEYS ? new int[0] : partOfKey;
        keys = 0;
    }

    private Request newPart() {
        Request part = whole.lane().newRequest().partOf(whole);
        part.partIndex = size();
        parts.add(part);
        return part;
    }
}
