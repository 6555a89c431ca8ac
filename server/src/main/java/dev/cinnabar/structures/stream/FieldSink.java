package dev.cinnabar.structures.stream;

/** Receives a stored entry: the number of its fields, then their names and values in turn. */
public interface FieldSink {
    void begin(int fieldCount);

    void text(long address, int length);

    /** Text that is the decimal form of this number. */
    void number(long value);
}
