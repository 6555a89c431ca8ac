package dev.cinnabar.manual;

import java.util.List;
import java.util.Locale;

/** Draws the ratios of speed and memory in docs/benchmarks.md as an SVG bar chart. */
final class Chart {
    private record Bar(String label, double ratio) {}

    private static final int WIDTH = 760;
    private static final int ZERO_X = 270;
    private static final int LONGEST_BAR = 440;
    private static final int ROW_HEIGHT = 18;
    private static final int MARGIN = 12;

    private final StringBuilder shapes = new StringBuilder();
    private int y = MARGIN;

    private Chart() {}

    static String draw(String page) {
        Chart chart = new Chart();
        chart.panel("Requests per second, as a multiple of the better of Redis and Valkey", bars(page, "Speed"));
        chart.panel("Items in the same memory, as a multiple of the better of the two", bars(page, "Memory"));
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <title>Cinnabar's speed and memory beside Redis and Valkey</title>
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """, WIDTH, chart.y, chart.shapes);
    }

    /** The first and last cells of each row of the first table under the heading. */
    private static List<Bar> bars(String page, String heading) {
        List<Bar> bars = page.lines()
                .dropWhile(line -> !line.equals("## " + heading))
                .dropWhile(line -> !line.startsWith("|-"))
                .skip(1)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> List.of(line.substring(1, line.lastIndexOf('|')).split("\\|", -1)))
                .map(cells -> new Bar(cells.getFirst().strip().replace("`", ""), Double.parseDouble(cells.getLast())))
                .toList();
        if (bars.isEmpty()) {
            throw new IllegalArgumentException("there is no table under the heading '" + heading + "'");
        }
        return bars;
    }

    private void panel(String title, List<Bar> bars) {
        y += ROW_HEIGHT;
        text(MARGIN, "font-weight=\"bold\" font-size=\"14\"", title);
        y += MARGIN;
        int top = y;
        double unit = LONGEST_BAR / bars.stream().mapToDouble(Bar::ratio).reduce(1, Math::max);
        for (Bar bar : bars) {
            int length = (int) Math.round(bar.ratio() * unit);
            shapes.append(format(
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"13\" fill=\"#d6402b\"/>\n", ZERO_X, y + 7, length));
            y += ROW_HEIGHT;
            text(ZERO_X - 8, "text-anchor=\"end\"", bar.label());
            text(ZERO_X + length + 5, "fill=\"#555\"", format("%.2f", bar.ratio()));
        }
        int peerX = ZERO_X + (int) Math.round(unit);
        shapes.append(format("<path d=\"M%d %dV%d\" stroke=\"black\" stroke-width=\"1.5\"/>\n", peerX, top, y + 8));
        y += ROW_HEIGHT + 4;
        text(peerX, "text-anchor=\"middle\"", "the better peer");
        y += MARGIN;
    }

    private void text(int x, String attributes, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        shapes.append(format("<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
