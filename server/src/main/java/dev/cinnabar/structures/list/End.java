package dev.cinnabar.structures.list;

/** An end of a list, a side of an element, or a direction of travel. */
public enum End {
    LEFT,
    RIGHT;

    public End opposite() {
        return this == LEFT ? RIGHT : LEFT;
    }

    /** What one move towards this end adds to an index. */
    int step() {
        return this == LEFT ? -1 : 1;
    }
}
