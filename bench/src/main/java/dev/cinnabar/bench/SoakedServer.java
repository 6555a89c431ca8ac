package dev.cinnabar.bench;

import dev.cinnabar.app.client.ServerInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A server of the soak, which logs its collections, and the record of its memory. */
final class SoakedServer {
    private static final String GC_LOG = "gc.log";

    final int port;
    final Path home;

    private final String name;
    private final List<Double> residentMegabytes = new ArrayList<>();
    private final List<Double> heapMegabytes = new ArrayList<>();

    SoakedServer(String name, Servers servers, Product product, String settings) throws IOException {
        this.name = name;
        String options = "CINNABAR_JAVA_OPTS=-Xlog:gc:file=" + GC_LOG + "::filecount=0 "
                + System.getenv().getOrDefault("CINNABAR_JAVA_OPTS", "");
        List<String> program = Stream.concat(Stream.of("env", options), product.server().stream())
                .toList();
        port = servers.launch(program, settings, List.of());
        home = servers.directory().resolve(Integer.toString(port));
    }

    String ask(String command) {
        return Servers.ask(port, command);
    }

    ServerInfo info() {
        return new ServerInfo(ask("INFO"));
    }

    ServerInfo sample() throws IOException {
        ServerInfo info = info();
        residentMegabytes.add(info.number("used_memory_rss") / (1 << 20));
        heapMegabytes.add((double) gcLog().heapMegabytes());
        return info;
    }

    String status() throws IOException {
        GcLog log = gcLog();
        return "%s %.0f MB, heap %d MB, %d pauses up to %.1f ms"
                .formatted(
                        name,
                        residentMegabytes.getLast(),
                        log.heapMegabytes(),
                        log.pauses().size(),
                        log.longestMillis());
    }

    void judge(SoakReport report) throws IOException {
        report.levelsOff("Resident MB of the " + name, residentMegabytes);
        report.note("Java heap MB of the " + name, SoakReport.course(heapMegabytes));
        report.pausesAreShort("GC pauses of the " + name, gcLog());
    }

    private GcLog gcLog() throws IOException {
        return GcLog.parse(Files.readString(home.resolve(GC_LOG)));
    }
}
