package dev.cinnabar.resp;

/** Where a {@link ReplyWriter}'s bytes go. */
@FunctionalInterface
public interface ReplySink {
    /** Takes a copy of the first {@code length} bytes. Returns false once nobody will read any more. */
    boolean accept(byte[] bytes, int length);
}
