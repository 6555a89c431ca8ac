package dev.cinnabar.resp;

/** Ends a command with an error reply. Thrown before the command's first change; whatever it had replied is dropped. */
public final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The text starts with its code, as in {@code "ERR no such key"}. */
    public CommandException(String text) {
        super(text, null, false, false);
    }

    /** For commands that are not hot, as the text is made even if it is not needed. */
    public static void require(boolean condition, String text) {
        if (!condition) {
            throw new CommandException(text);
        }
    }

    public static CommandException outOfSpace() {
        return new CommandException("OOM command not allowed: the system refused more memory");
    }

    public static CommandException replyTooLarge() {
        return new CommandException(
                "ERR the reply would be larger than 2 GB or the free Java heap; the command has run");
    }

    public static CommandException syntax() {
        return new CommandException("ERR syntax error");
    }

    public static CommandException notAnInteger() {
        return new CommandException("ERR value is not an integer or out of range");
    }

    public static CommandException notAFloat() {
        return new CommandException("ERR value is not a valid float");
    }

    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    public static CommandException wrongArity(String command) {
        return new CommandException("ERR wrong number of arguments for '" + command + "' command");
    }

    public static CommandException invalidExpireTime(String command) {
        return new CommandException("ERR invalid expire time in '" + command + "' command");
    }

    /** For a subcommand whose arity alone does not rule the request out. */
    public static CommandException badSubcommand(Arguments args, String container) {
        String word = args.text(1);
        return new CommandException("ERR unknown subcommand or wrong number of arguments for '"
                + word.substring(0, Math.min(word.length(), 128)) + "'. Try " + container + " HELP.");
    }

    public String text() {
        return String.valueOf(getMessage());
    }
}
