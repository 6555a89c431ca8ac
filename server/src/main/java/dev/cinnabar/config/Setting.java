package dev.cinnabar.config;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The declaration of one setting. Its value in a server is in that server's {@link Config}. */
public final class Setting<T> {
    enum Mark {
        /** Set only at the start. */
        IMMUTABLE,
        /** Changed at run time only as {@code enable-protected-configs} allows. */
        PROTECTED,
        /** The value stays out of logs and error messages. */
        SENSITIVE,
        /** Found by its exact name, never by a pattern. */
        HIDDEN
    }

    /** How much of the setting's meaning in Redis it has here. */
    sealed interface Support {}

    record Working(String summary) implements Support {}

    record Meaningless(String reason) implements Support {}

    /** Only the default is accepted, and the other values that ask nothing of the missing feature. */
    record NotBuilt(String feature, List<String> alsoAccepted) implements Support {}

    private final int index;
    private final List<String> names;
    private final ValueType<T> type;
    private final T defaultValue;
    private final Support support;
    private final Set<Mark> marks;

    Setting(int index, List<String> names, ValueType<T> type, T defaultValue, Support support, Set<Mark> marks) {
        this.index = index;
        this.names = names;
        this.type = type;
        this.defaultValue = defaultValue;
        this.support = support;
        this.marks = marks;
    }

    public String name() {
        return names.getFirst();
    }

    public T defaultValue() {
        return defaultValue;
    }

    int index() {
        return index;
    }

    /** The name, then its aliases. */
    List<String> names() {
        return names;
    }

    ValueType<T> type() {
        return type;
    }

    Support support() {
        return support;
    }

    boolean is(Mark mark) {
        return marks.contains(mark);
    }

    /** Refuses a value that needs a feature which does not exist. */
    void checkSupported(T value) {
        if (support instanceof NotBuilt(String feature, List<String> alsoAccepted)
                && !value.equals(defaultValue)
                && !alsoAccepted.contains(type.format(value))) {
            throw new ConfigException(feature + " is not supported, so " + name() + " accepts only "
                    + String.join(" or ", acceptedValues(alsoAccepted)));
        }
    }

    private List<String> acceptedValues(List<String> alsoAccepted) {
        return Stream.concat(Stream.of(type.format(defaultValue)), alsoAccepted.stream())
                .map(ByteText::quoteIfNeeded)
                .toList();
    }

    @Override
    public String toString() {
        return name();
    }
}
