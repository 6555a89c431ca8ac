package dev.cinnabar.structures.geo;

import dev.cinnabar.structures.sorted.Boundary;
import dev.cinnabar.structures.sorted.Cursor;
import dev.cinnabar.structures.sorted.SortedSet;

/** Finds the members of a sorted set that lie in an area, reading only their scores. One thread's tool. */
public final class AreaSearch {
    private final Cover cover = new Cover();
    private final Boundary boundary = new Boundary();
    private final Hits hits = new Hits();

    /** The best {@code limit} hits by the order, which must be by distance. They hold until the next search. */
    public Hits best(SortedSet set, Area area, Hits.Order order, long limit) {
        return search(set, area, order, limit, false);
    }

    /** The first {@code limit} hits that turn up, then put in order. */
    public Hits first(SortedSet set, Area area, Hits.Order order, long limit) {
        return search(set, area, order, limit, true);
    }

    private Hits search(SortedSet set, Area area, Hits.Order order, long limit, boolean stopsWhenFull) {
        hits.start(order, limit);
        cover.fit(area);
        for (int cell = 0; cell < cover.count(); cell++) {
            long from = set.countBefore(boundary.atScore(cover.firstScore(cell), false));
            long to = set.countBefore(boundary.atScore(cover.endScore(cell), false));
            Cursor cursor = set.range(from, to - from, false);
            while (!(stopsWhenFull && hits.isFull()) && cursor.next()) {
                double distance = area.distanceIfInside(cursor.score());
                if (distance >= 0) {
                    hits.offer(cursor.entry(), distance);
                }
            }
        }
        hits.sort();
        return hits;
    }
}
