package dev.cinnabar.net;

import java.util.Optional;
import java.util.function.Consumer;

/** Opens connections. It belongs to one thread, which it never makes wait, and on which it answers later. */
public interface Dialer {
    /** There is no time limit: the caller closes a wire that takes too long to connect. */
    Wire dial(Address address, Wire.Listener listener);

    /** Answers with the host's IP address, if it has one. */
    void resolve(String host, Consumer<Optional<String>> answer);
}
