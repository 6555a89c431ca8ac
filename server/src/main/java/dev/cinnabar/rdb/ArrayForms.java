package dev.cinnabar.rdb;

/** The numbers that announce how an array's element is written. */
public final class ArrayForms {
    public static final int TEXT = 0;
    public static final int INTEGER = 1;
    public static final int REAL = 2;

    /** Text of up to {@link #LONGEST_SHORT} bytes. */
    public static final int SHORT_TEXT = 3;

    public static final int LONGEST_SHORT = 7;

    private ArrayForms() {}
}
