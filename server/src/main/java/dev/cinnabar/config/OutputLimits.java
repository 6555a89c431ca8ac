package dev.cinnabar.config;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import java.util.List;

/** The value of {@code client-output-buffer-limit}: how much unsent output each class of client may have. */
public record OutputLimits(Limit normal, Limit replica, Limit pubsub) {
    static final ValueType<OutputLimits> TYPE = new Type();
    static final OutputLimits DEFAULT =
            new OutputLimits(Limit.NONE, new Limit(256 << 20, 64 << 20, 60), new Limit(32 << 20, 8 << 20, 60));

    /** A client is closed at the hard limit, or after the given time at the soft one. Zero bytes means no limit. */
    public record Limit(long hardBytes, long softBytes, long softSeconds) {
        public static final Limit NONE = new Limit(0, 0, 0);

        @Override
        public String toString() {
            return hardBytes + " " + softBytes + " " + softSeconds;
        }
    }

    private static final class Type implements ValueType<OutputLimits> {
        private static final int WORDS_PER_CLASS = 4;

        @Override
        public OutputLimits parse(List<String> words, OutputLimits current) {
            if (words.size() % WORDS_PER_CLASS != 0) {
                throw new ConfigException("Wrong number of arguments in buffer limit configuration.");
            }
            OutputLimits limits = current;
            for (int i = 0; i < words.size(); i += WORDS_PER_CLASS) {
                List<String> numbers = words.subList(i + 1, i + WORDS_PER_CLASS);
                limits = switch (Types.lowerCase(words.get(i))) {
                    case "normal" -> new OutputLimits(limit(numbers), limits.replica, limits.pubsub);
                    case "replica", "slave" -> new OutputLimits(limits.normal, limit(numbers), limits.pubsub);
                    case "pubsub" -> new OutputLimits(limits.normal, limits.replica, limit(numbers));
                    default ->
                        throw new ConfigException("Invalid client class specified in buffer limit configuration.");
                };
            }
            return limits;
        }

        private static Limit limit(List<String> numbers) {
            var limit = new Limit(
                    Sizes.parse(numbers.get(0)), Sizes.parse(numbers.get(1)), Integers.parse(Slice.of(numbers.get(2))));
            if (limit.hardBytes < 0 || limit.softBytes < 0 || limit.softSeconds < 0) {
                throw new ConfigException("Error in hard, soft or soft_seconds setting in buffer limit configuration.");
            }
            return limit;
        }

        @Override
        public String format(OutputLimits value) {
            return "normal " + value.normal + " slave " + value.replica + " pubsub " + value.pubsub;
        }

        @Override
        public String describe() {
            return "groups of class, hard size, soft size, seconds";
        }

        @Override
        public boolean takesManyWords() {
            return true;
        }
    }
}
