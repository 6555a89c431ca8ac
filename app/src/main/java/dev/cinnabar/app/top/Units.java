package dev.cinnabar.app.top;

import java.util.List;
import java.util.Locale;

/** Figures to about three digits. One that is unknown is a dash. */
final class Units {
    private Units() {}

    static String count(double number) {
        return scaled(number, 1000, List.of("", " k", " M", " G"));
    }

    static String bytes(double bytes) {
        return scaled(bytes, 1024, List.of(" B", " KB", " MB", " GB", " TB"));
    }

    static String time(double seconds) {
        return scaled(seconds * 1e6, 1000, List.of(" µs", " ms", " s"));
    }

    static String percent(double share) {
        return Double.isFinite(share) ? Math.round(share * 100) + "%" : "-";
    }

    private static String scaled(double number, int step, List<String> units) {
        if (!Double.isFinite(number)) {
            return "-";
        }
        double value = number;
        int unit = 0;
        for (; value >= step && unit < units.size() - 1; unit++) {
            value /= step;
        }
        int decimals = value >= 100 || value == Math.rint(value) ? 0 : value >= 10 ? 1 : 2;
        return String.format(Locale.ROOT, "%." + decimals + "f", value) + units.get(unit);
    }
}
