package dev.cinnabar.commands.acl;

/** A rule that cannot be applied. The message is Redis's text for the cause, and never holds a password. */
final class RuleException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final String UNKNOWN_NAME = "Unknown command or category name in ACL";

    RuleException(String cause) {
        super(cause, null, false, false);
    }

    static RuleException syntax() {
        return new RuleException("Syntax error");
    }

    static RuleException unknownName() {
        return new RuleException(UNKNOWN_NAME);
    }

    boolean isUnknownName() {
        return UNKNOWN_NAME.equals(getMessage());
    }
}
