package dev.cinnabar.app.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.client.UsageException;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import dev.cinnabar.config.ByteText;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes the command that is given on the command line, from its words, a script and standard input. */
final class Operands {
    static final Flag SCRIPT =
            new Flag("--eval <file>", "Run a Lua script. Its keys follow, then ',' and its arguments.");
    private static final Flag LAST_FROM_INPUT = new Flag("-x", "Take the last argument from standard input.");
    private static final Flag TAG_FROM_INPUT = new Flag("-X <tag>", "Take the argument that is this word from there.");
    private static final Flag QUOTED = new Flag("--quoted-input", "Read quotes and escapes in the arguments.");
    static final List<Flag> FLAGS = List.of(LAST_FROM_INPUT, TAG_FROM_INPUT, QUOTED, SCRIPT);

    private static final char UNDECODABLE = '\uFFFD';

    private Operands() {}

    static Request request(Flags flags, InputStream input) {
        List<Slice> words = bytesOf(flags.operands());
        if (flags.has(QUOTED)) {
            words.replaceAll(Operands::unquote);
        }
        String tag = flags.text(TAG_FROM_INPUT);
        if (tag != null) {
            UsageException.require(!flags.has(LAST_FROM_INPUT), "-x and -X do not go together");
            UsageException.require(flags.operands().contains(tag), "no argument is the tag that -X names");
            words.set(flags.operands().indexOf(tag), readAll(input));
        } else if (flags.has(LAST_FROM_INPUT)) {
            words.add(readAll(input));
        }
        String script = flags.text(SCRIPT);
        return new Request(
                script == null ? words : eval(script, words, flags.operands().indexOf(",")));
    }

    static Slice unquote(Slice quoted) {
        List<Slice> words = Words.split(quoted.toByteArray(), 0, quoted.length());
        if (words == null || words.size() != 1) {
            throw new UsageException("a quoted argument is not one well-formed word");
        }
        return words.getFirst();
    }

    private static List<Slice> eval(String file, List<Slice> words, int comma) {
        try (InputStream script = new FileInputStream(file)) {
            String keyCount = Integer.toString(comma < 0 ? words.size() : comma);
            if (comma >= 0) {
                words.remove(comma);
            }
            words.addAll(0, List.of(Slice.of("EVAL"), Slice.of(script.readAllBytes()), Slice.of(keyCount)));
            return words;
        } catch (IOException e) {
            throw new ToolException("cannot read the script", e);
        }
    }

    private static Slice readAll(InputStream input) {
        try {
            return Slice.of(input.readAllBytes());
        } catch (IOException e) {
            throw new ToolException("cannot read standard input", e);
        }
    }

    private static List<Slice> bytesOf(List<String> operands) {
        List<Slice> words = new ArrayList<>();
        for (String operand : operands) {
            if (operand.indexOf(UNDECODABLE) >= 0) {
                return originalsOf(operands);
            }
            words.add(Slice.of(operand.getBytes(UTF_8)));
        }
        return words;
    }

    /** The JVM loses the bytes of arguments that are not text, but Linux still has them. */
    private static List<Slice> originalsOf(List<String> operands) {
        String advice = "an argument is not UTF-8; give it with -x or --quoted-input";
        try {
            List<String> all = List.of(
                    Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1));
            List<String> last = all.subList(Math.max(0, all.size() - 1 - operands.size()), all.size() - 1);
            ToolException.require(last.stream().map(ByteText::decode).toList().equals(operands), advice);
            return new ArrayList<>(last.stream().map(Slice::of).toList());
        } catch (IOException e) {
            throw new ToolException(advice);
        }
    }
}
