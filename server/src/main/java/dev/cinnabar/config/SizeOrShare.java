package dev.cinnabar.config;

import java.util.List;

/** A number of bytes, or a percentage of some other size. At least one of the two is zero. */
public record SizeOrShare(long bytes, int percent) {
    static final SizeOrShare NOTHING = new SizeOrShare(0, 0);

    static final ValueType<SizeOrShare> TYPE = new ValueType<>() {
        @Override
        public SizeOrShare parse(List<String> words, SizeOrShare current) {
            return read(words.getFirst());
        }

        @Override
        public String format(SizeOrShare value) {
            return value.percent > 0 ? value.percent + "%" : Long.toString(value.bytes);
        }

        @Override
        public String describe() {
            return "size, or percentage";
        }
    };

    public long bytesOf(long whole) {
        return bytes + (long) (whole * (percent / 100.0));
    }

    private static SizeOrShare read(String text) {
        if (text.matches("(0|[1-9]\\d{0,17})%")) {
            long percent = Long.parseLong(text, 0, text.length() - 1, 10);
            if (percent > 100) {
                throw new ConfigException("percentage argument must be less or equal to 100");
            }
            return new SizeOrShare(0, (int) percent);
        }
        long bytes = Sizes.parse(text);
        if (bytes < 0) {
            throw new ConfigException("argument must be a memory or percent value");
        }
        return new SizeOrShare(bytes, 0);
    }
}
