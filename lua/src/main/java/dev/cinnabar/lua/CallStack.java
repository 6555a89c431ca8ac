package dev.cinnabar.lua;

import java.util.Arrays;

/**
 * For each active call of one coroutine, or of the main program, the site it was made from. An error leaves the stack
 * as it stood, and whoever catches the error cuts it back.
 */
public final class CallStack {
    private static final int MAX_CALLS = 20_000;

    private Site[] sites = new Site[8];
    private int size;

    public void push(Site site) {
        if (size == sites.length) {
            grow(site);
        }
        sites[size++] = site;
    }

    private void grow(Site site) {
        if (size == MAX_CALLS) {
            throw site.error("stack overflow");
        }
        sites = Arrays.copyOf(sites, Math.min(size * 2, MAX_CALLS));
    }

    public void pop() {
        size--;
    }

    public void noteTailCall() {
        sites[size - 1] = Site.TAIL_CALL;
    }

    /** Level 1 is where the running function was called from, level 2 where that function was, and so on. */
    public Site caller(int level) {
        return level <= size ? sites[size - level] : Site.NATIVE;
    }

    int size() {
        return size;
    }

    void truncate(int newSize) {
        size = newSize;
    }
}
