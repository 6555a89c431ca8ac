package dev.cinnabar.app.proxy.placement;

/**
 * All that places a key, but for the servers.
 *
 * @param tag the two bytes, in UTF-8, that enclose the part of a key to be hashed; or empty
 * @param unsigned whether to hash as twemproxy does where C's {@code char} has no sign, as on ARM Linux
 */
public record Scheme(Hash hash, String tag, Distribution distribution, boolean unsigned) {}
