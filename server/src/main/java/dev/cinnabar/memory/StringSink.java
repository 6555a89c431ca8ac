package dev.cinnabar.memory;

/** Takes byte strings as they are stored, which spares a copy on the way to a client. */
public interface StringSink {
    /** The string is the number's decimal text. */
    void bulk(long number);

    void bulk(Memory memory, long address, int length);
}
