package dev.cinnabar.app.top;

import java.util.List;

/** A titled list for the screen, with the greatest first. */
record Ranking(String title, List<Row> rows) {
    record Row(String name, String figures) {}

    static Ranking empty(String title) {
        return new Ranking(title, List.of());
    }
}
