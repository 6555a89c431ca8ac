package dev.cinnabar.metrics;

/** Builds metrics in Prometheus's text format. A metric is declared, and then all its samples follow. */
public final class Exposition {
    private final String prefix;
    private final StringBuilder text = new StringBuilder();

    /** The prefix starts every name. */
    public Exposition(String prefix) {
        this.prefix = prefix;
    }

    public static String label(String name, Object value) {
        return name + "=\""
                + value.toString().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    }

    public void declare(String name, String type, String help) {
        text.append("# HELP " + prefix + name + " " + help + "\n# TYPE " + prefix + name + " " + type + "\n");
    }

    /** The labels have commas between them. */
    public void sample(String name, String labels, Object value) {
        text.append(prefix + name + (labels.isEmpty() ? "" : "{" + labels + "}") + " " + value + "\n");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
