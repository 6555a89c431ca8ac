package dev.cinnabar.commands;

/** The requests of a primary, as the loop that runs them sees them. Nothing refuses them, and they get no replies. */
public interface Upstream {
    /** Gives the next bytes and returns how many. It is asked once every whole request so far has run. */
    int read(byte[] target, int offset, int most);

    /** All requests in the first so many bytes have run, and no transaction is open. The last still holds its locks. */
    void ran(long bytes, int database);

    void failed(String command, String error);
}
