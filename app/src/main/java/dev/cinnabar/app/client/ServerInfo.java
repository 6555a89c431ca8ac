package dev.cinnabar.app.client;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A reply to INFO. A number that the server does not give is NaN, and so is all that is reckoned from it. */
public final class ServerInfo {
    private final String text;
    private final Map<String, String> fields = new HashMap<>();

    public ServerInfo(String text) {
        this.text = text;
        text.lines()
                .map(line -> line.split(":", 2))
                .filter(halves -> halves.length == 2)
                .forEach(halves -> fields.put(halves[0], halves[1]));
    }

    public boolean hasSection(String title) {
        return text.contains("# " + title);
    }

    /** Empty if there is no such field. */
    public String text(String name) {
        return fields.getOrDefault(name, "");
    }

    public double number(String name) {
        return parse(text(name));
    }

    /** In a field like {@code db0:keys=1,expires=0}. */
    public double number(String name, String part) {
        return Stream.of(text(name).split(",", -1))
                .filter(pair -> pair.startsWith(part + "="))
                .map(pair -> parse(pair.substring(part.length() + 1)))
                .findFirst()
                .orElse(Double.NaN);
    }

    /** The rest of each name that starts so. */
    public List<String> namesAfter(String prefix) {
        return fields.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .sorted()
                .toList();
    }

    /** In all databases. */
    public long keys() {
        return namesAfter("db").stream()
                .mapToLong(number -> (long) number("db" + number, "keys"))
                .sum();
    }

    public double cpuSeconds() {
        return number("used_cpu_sys") + number("used_cpu_user");
    }

    /** Such as "Valkey 9.1.0". */
    public String product() {
        for (String name : List.of("Cinnabar", "Valkey", "Redis")) {
            String version = text(Character.toLowerCase(name.charAt(0)) + name.substring(1) + "_version");
            if (version.matches("[\\w.-]+")) {
                return name + " " + version;
            }
        }
        return "Server";
    }

    private static double parse(String text) {
        return text.matches("-?\\d+(\\.\\d+)?") ? Double.parseDouble(text) : Double.NaN;
    }
}
