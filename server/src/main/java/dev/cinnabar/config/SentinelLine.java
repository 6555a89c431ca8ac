package dev.cinnabar.config;

import java.util.List;

/**
 * A {@code sentinel} directive, which only Sentinel itself can make sense of.
 *
 * @param origin the file and line, for an error message
 * @param included whether it is in another file than the one that Sentinel rewrites
 * @param words those after {@code sentinel}, as {@link ByteText}
 */
public record SentinelLine(String origin, boolean included, List<String> words) {
    static final String NAME = "sentinel";

    public boolean isFromCommandLine() {
        return origin.equals(ConfigLoader.COMMAND_LINE);
    }
}
