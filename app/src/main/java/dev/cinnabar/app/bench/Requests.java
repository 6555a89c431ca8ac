package dev.cinnabar.app.bench;

/** Takes the commands that a {@link Template} spells out. */
public interface Requests {
    void beginCommand(int words);

    /** The array may be reused when it returns. */
    void putWord(byte[] bytes, int length);
}
