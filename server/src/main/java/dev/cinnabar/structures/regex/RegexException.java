package dev.cinnabar.structures.regex;

/** An expression that is wrong, or that costs more than its {@link Allowance}. The message is fit for a client. */
public final class RegexException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RegexException(String message) {
        super(message, null, false, false);
    }

    static RegexException invalid(String fault) {
        return new RegexException("invalid regular expression: " + fault);
    }
}
