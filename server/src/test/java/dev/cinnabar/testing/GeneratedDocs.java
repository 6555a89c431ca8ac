package dev.cinnabar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps the pages of docs/ that are made from declarations current. */
public final class GeneratedDocs {
    private GeneratedDocs() {}

    /** Fails if the page differs from the text. With {@code -Dupdate.docs}, writes the page first. */
    public static void assertCurrent(String name, String text) throws IOException {
        Path page = Path.of("..", "docs", name);
        if (Boolean.getBoolean("update.docs")) {
            Files.writeString(page, text);
        }
        assertThat(page)
                .withFailMessage("docs/%s is out of date: run this test again with -Dupdate.docs", name)
                .hasContent(text);
    }
}
