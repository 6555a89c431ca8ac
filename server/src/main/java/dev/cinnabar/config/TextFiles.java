package dev.cinnabar.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.cinnabar.disk.SystemDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Files that people edit, as {@link ByteText}. */
public final class TextFiles {
    private static final String BYTE_ORDER_MARK = ByteText.encode("\uFEFF");

    private TextFiles() {}

    public static String read(Path file, int mostBytes) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(mostBytes + 1);
            if (bytes.length > mostBytes) {
                throw new IOException("it is larger than " + (mostBytes >> 20) + " MB");
            }
            return withoutByteOrderMark(new String(bytes, ISO_8859_1));
        }
    }

    /** A crash leaves the old file or the new. The new one keeps the old one's permissions and any link to it. */
    public static void replace(Path file, String text) throws IOException {
        Path target = Files.exists(file) ? file.toRealPath() : file;
        Path draft = newDraft(target);
        try {
            if (Files.exists(target)) {
                Files.copy(target, draft, REPLACE_EXISTING, COPY_ATTRIBUTES);
            }
            Files.write(draft, text.getBytes(ISO_8859_1), TRUNCATE_EXISTING, SYNC);
            new SystemDisk().renameDurably(draft, target);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** It takes the place of any that a crash has left. */
    private static Path newDraft(Path target) throws IOException {
        String prefix = ".rewrite-" + target.getFileName() + "-";
        Pattern name = Pattern.compile(Pattern.quote(prefix) + "\\d+\\.tmp");
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(
                target.getParent(),
                path -> name.matcher(String.valueOf(path.getFileName())).matches())) {
            for (Path left : drafts) {
                Files.deleteIfExists(left);
            }
        }
        return Files.createTempFile(target.getParent(), prefix, ".tmp");
    }

    static String withoutByteOrderMark(String text) {
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(BYTE_ORDER_MARK.length()) : text;
    }
}
