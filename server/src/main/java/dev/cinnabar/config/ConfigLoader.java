package dev.cinnabar.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.Setting.Mark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a configuration as {@code redis-server} does: the file, then standard input, then the options. The last value of
 * a setting wins, and only that one must be supported, so an option can switch off what a file asks for.
 */
public final class ConfigLoader {
    static final String COMMAND_LINE = "command line";
    static final int MAX_TOTAL_BYTES = 16 << 20;
    static final int MAX_INCLUDE_DEPTH = 16;
    static final int MAX_INCLUDES = 10_000;

    private static final int MAX_QUOTED_LENGTH = 200;

    /** The words of one line or option, and where they came from. */
    private record Directive(String origin, List<String> words, int depth) {
        String name() {
            return Types.lowerCase(words.getFirst());
        }

        List<String> arguments() {
            return words.subList(1, words.size());
        }

        List<String> arguments(int count) {
            if (words.size() != count + 1) {
                throw new ConfigException("wrong number of arguments");
            }
            return arguments();
        }

        /** Values are shown only for settings known to hold no secret: a misspelt name may come with a password. */
        ConfigException failure(ConfigException cause) {
            Setting<?> setting = Settings.find(name());
            boolean plain = setting != null && !setting.is(Mark.SENSITIVE);
            String shown = (plain ? words.stream() : Stream.of(words.getFirst()))
                    .map(ByteText::quoteIfNeeded)
                    .collect(Collectors.joining(" "));
            shown = shown.length() > MAX_QUOTED_LENGTH ? shown.substring(0, MAX_QUOTED_LENGTH) + "..." : shown;
            return new ConfigException(origin + ": '" + shown + "': " + cause.getMessage());
        }
    }

    private final Config config;
    private final Map<Setting<?>, Directive> lastDirectives = new LinkedHashMap<>();
    private int bytesLeft = MAX_TOTAL_BYTES;
    private int includesLeft = MAX_INCLUDES;

    ConfigLoader(Config config) {
        this.config = config;
    }

    /**
     * Loads {@code [redis.conf] [--name value ...]}, where {@code -} stands for standard input.
     *
     * @throws ConfigException naming the file, the line and the cause
     */
    public static Config load(List<String> arguments, InputStream standardInput) {
        CommandLine commandLine = CommandLine.parse(arguments);
        String name = commandLine.file();
        Path file = name == null ? null : ByteText.resolve(Settings.DIR.defaultValue(), ByteText.encode(name));
        var loader = new ConfigLoader(new Config(file, commandLine.sentinel()));
        if (file != null) {
            loader.applyText(file.toString(), loader.read(file), 0);
        }
        if (commandLine.readsStandardInput()) {
            try {
                loader.applyText("standard input", loader.read(standardInput), 0);
            } catch (IOException e) {
                throw new ConfigException("can't read standard input", e);
            }
        }
        commandLine.directives().forEach(words -> loader.apply(new Directive(COMMAND_LINE, words, 0)));
        loader.checkSupported();
        if (!commandLine.sentinel()) {
            loader.config.keepFiles();
        } else if (file == null) {
            throw new ConfigException(
                    "Sentinel needs config file on disk to save state: cinnabar sentinel sentinel.conf");
        } else {
            loader.config.put(Settings.IO_THREADS, 1); // All its state belongs to one loop.
        }
        return loader.config;
    }

    void applyOption(String name, String value) {
        apply(new Directive("setting", List.of(ByteText.encode(name), ByteText.encode(value)), 0));
        checkSupported();
    }

    void applyLines(String lines) {
        applyText("configuration", ByteText.encode(lines), 0);
        checkSupported();
    }

    void applyText(String source, String text, int depth) {
        int number = 0;
        for (String line : text.lines().toList()) {
            String origin = source + ":" + ++number;
            List<String> words;
            try {
                words = wordsOf(line);
            } catch (ConfigException e) {
                throw new ConfigException(origin + ": " + e.getMessage());
            }
            if (!words.isEmpty()) {
                apply(new Directive(origin, words, depth));
            }
        }
    }

    /** None for a comment or a blank line. */
    static List<String> wordsOf(String line) {
        if (line.indexOf('\0') >= 0) {
            throw new ConfigException("the line holds a zero byte; save the file as UTF-8, not UTF-16");
        }
        return line.stripLeading().startsWith("#") ? List.of() : ByteText.words(line);
    }

    String read(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            return read(input);
        } catch (IOException e) {
            throw new ConfigException("can't open config file '" + file + "'", e);
        }
    }

    private String read(InputStream input) throws IOException {
        String text = new String(input.readNBytes(bytesLeft + 1), ISO_8859_1);
        bytesLeft -= text.length();
        if (bytesLeft < 0) {
            throw new IOException("the configuration is larger than " + (MAX_TOTAL_BYTES >> 20) + " MB");
        }
        return TextFiles.withoutByteOrderMark(text);
    }

    private void apply(Directive directive) {
        Map<Path, String> included = new LinkedHashMap<>();
        try {
            switch (directive.name()) {
                case "include" -> filesToInclude(directive).forEach(file -> included.put(file, read(file)));
                case "rename-command" -> {
                    List<String> names = directive.arguments(2);
                    config.addRename(new Config.Rename(names.get(0), names.get(1), directive.origin));
                }
                // Redis has retired these four, and passes over them too.
                case "list-max-ziplist-entries",
                        "list-max-ziplist-value",
                        "lua-replicate-commands",
                        "io-threads-do-reads" -> directive.arguments(1);
                case "user" -> config.addUserLine(UserLine.of(directive.words, directive.origin));
                case SentinelLine.NAME ->
                    config.addSentinelLine(
                            new SentinelLine(directive.origin, directive.depth > 0, directive.arguments()));
                case "loadmodule" -> throw new ConfigException("Cinnabar does not load Redis's modules");
                default -> assign(settingNamed(directive.name()), directive);
            }
        } catch (ConfigException e) {
            throw directive.failure(e);
        }
        included.forEach((file, text) -> applyText(file.toString(), text, directive.depth + 1));
    }

    private static Setting<?> settingNamed(String name) {
        Setting<?> setting = Settings.find(name);
        if (setting == null) {
            throw new ConfigException("Bad directive: there is no setting of this name");
        }
        return setting;
    }

    private <T> void assign(Setting<T> setting, Directive directive) {
        List<String> words = setting.type().takesManyWords() ? directive.arguments() : directive.arguments(1);
        if (setting.type().takesManyWords() && words.size() == 1) { // They may all come in one pair of quotes.
            words = ByteText.words(words.getFirst());
        }
        if (setting.equals(Settings.SNAPSHOTS.save) && lastDirectives.containsKey(setting) && !words.isEmpty()) {
            words = Stream.concat(config.get(Settings.SNAPSHOTS.save).stream(), words.stream())
                    .toList(); // Its lines add up.
        }
        config.put(setting, setting.type().parse(words, config.get(setting)));
        if (setting.equals(Settings.DIR)) {
            config.keepFiles();
        }
        config.noteGiven(setting);
        lastDirectives.put(setting, directive);
    }

    private void checkSupported() {
        lastDirectives.forEach(this::checkSupported);
    }

    private <T> void checkSupported(Setting<T> setting, Directive directive) {
        try {
            setting.checkSupported(config.get(setting));
        } catch (ConfigException e) {
            throw directive.failure(e);
        }
    }

    private List<Path> filesToInclude(Directive directive) {
        String name = directive.arguments(1).getFirst();
        List<Path> files =
                Config.isPattern(name) ? expand(name) : List.of(ByteText.resolve(config.get(Settings.DIR), name));
        includesLeft -= Math.max(1, files.size());
        if (directive.depth == MAX_INCLUDE_DEPTH) {
            throw new ConfigException(
                    "includes are nested over " + MAX_INCLUDE_DEPTH + " deep; does a file include itself?");
        }
        if (includesLeft < 0) {
            throw new ConfigException("more than " + MAX_INCLUDES + " files are included");
        }
        return files;
    }

    /** The files that a shell would find for the pattern, in its order. There may be none. */
    private List<Path> expand(String pattern) {
        List<Path> found = List.of(ByteText.resolve(config.get(Settings.DIR), pattern.startsWith("/") ? "/" : ""));
        for (String part : pattern.split("/", -1)) {
            List<Path> deeper = new ArrayList<>();
            for (Path directory : found) {
                if (Files.isDirectory(directory)) {
                    deeper.addAll(
                            Config.isPattern(part)
                                    ? list(directory, part)
                                    : List.of(ByteText.resolve(directory, part)));
                }
                if (deeper.size() > MAX_INCLUDES) {
                    throw new ConfigException("the pattern matches more than " + MAX_INCLUDES + " files");
                }
            }
            found = deeper;
        }
        return found.stream().filter(Files::isRegularFile).sorted().toList();
    }

    private static List<Path> list(Path directory, String pattern) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> {
                        String name = ByteText.encode(String.valueOf(entry.getFileName()));
                        return (pattern.startsWith(".") || !name.startsWith("."))
                                && Glob.matches(Slice.of(pattern), Slice.of(name), false);
                    })
                    .toList();
        } catch (IOException e) {
            throw new ConfigException("can't list '" + directory + "'", e);
        }
    }
}
