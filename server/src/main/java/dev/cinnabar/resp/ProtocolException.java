package dev.cinnabar.resp;

/** A malformed request. Nothing after it on the same connection can be trusted. */
public final class ProtocolException extends Exception {
    private static final long serialVersionUID = 1;

    public ProtocolException(String cause) {
        super("Protocol error: " + cause, null, false, false);
    }
}
