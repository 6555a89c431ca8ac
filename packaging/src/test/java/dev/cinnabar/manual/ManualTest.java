package dev.cinnabar.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual whole. With {@code -Dupdate.docs} it first rewrites what comes from docs/benchmarks.md. */
class ManualTest {
    private static final Path README = Path.of("../README.md");
    private static final Path DOCS = Path.of("../docs");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```");

    /** A row whose last cell is a ratio. Its name, between the first two bars, is the group. */
    private static final Pattern FIGURES = Pattern.compile("(?m)^(\\|[^|]+\\|).*\\| \\d+\\.\\d\\d \\|$");

    private static String benchmarks() throws IOException {
        return Files.readString(DOCS.resolve("benchmarks.md"));
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(DOCS)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static String prose(Path page) throws IOException {
        return CODE.matcher(Files.readString(page)).replaceAll("");
    }

    private static Stream<String> anchors(Path page) throws IOException {
        return prose(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'));
    }

    private static void assertCurrent(Path file, String text) throws IOException {
        if (Boolean.getBoolean("update.docs")) {
            Files.writeString(file, text);
        }
        assertThat(file)
                .withFailMessage("%s is out of date: run this test again with -Dupdate.docs", file)
                .hasContent(text);
    }

    @Test
    void theChartShowsTheTables() throws IOException {
        assertCurrent(DOCS.resolve("benchmarks.svg"), Chart.draw(benchmarks()));
    }

    @Test
    void theHeadlineFiguresAreRowsOfTheBenchmarks() throws IOException {
        List<String> rows = benchmarks().lines().toList();
        String readme = Files.readString(README);
        assertThat(readme).containsPattern(FIGURES);
        assertCurrent(
                README,
                FIGURES.matcher(readme)
                        .replaceAll(headline -> rows.stream()
                                .filter(row -> row.startsWith(headline.group(1)))
                                .findFirst()
                                .map(Matcher::quoteReplacement)
                                .orElseThrow(
                                        () -> new AssertionError("the benchmarks have no row " + headline.group(1)))));
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        String readme = Files.readString(README);
        assertThat(pages())
                .allSatisfy(page -> assertThat(readme)
                        .withFailMessage("README has no link to it")
                        .contains("(docs/" + page.getFileName() + ")"));
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : Stream.concat(Stream.of(README), pages().stream()).toList()) {
            for (Matcher link = LINK.matcher(prose(page)); link.find(); ) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(anchors(target))
                            .as("a link from %s to %s", page, target)
                            .contains(link.group(2));
                }
            }
        }
    }
}
