package dev.cinnabar.persistence;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Words;
import dev.cinnabar.config.Config;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.AddressSpace;
import dev.cinnabar.memory.Heap;
import dev.cinnabar.persistence.values.Tools;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.SavedKey;
import dev.cinnabar.rdb.SnapshotReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Verifies a snapshot without a server, and describes it. */
public final class SnapshotCheck {
    private final Consumer<String> report;
    private final long now = InstantSource.system().millis();
    private final Map<Integer, Map<Type, Long>> keysByDatabase = new TreeMap<>();
    private long timed;
    private long dead;
    private long ours;

    private SnapshotCheck(Consumer<String> report) {
        this.report = report;
    }

    /** Reports line by line. Throws {@link RdbException} if the file would not load. */
    public static void run(Path file, Consumer<String> report) throws IOException {
        long ignored = Files.size(file) - ofPreamble(file, report);
        if (ignored > 0) {
            report.accept("Ignored after the end: " + ignored + " bytes");
        }
    }

    /** The same for a snapshot that commands may follow. Returns where it ends. */
    public static long ofPreamble(Path file, Consumer<String> report) throws IOException {
        return new SnapshotCheck(report).check(file);
    }

    private long check(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file);
                Heap heap = Heap.over(AddressSpace.portable());
                Survey survey = new Survey(toolsOn(heap), this::count)) {
            long size = Files.size(file);
            SnapshotReader reader = new SnapshotReader(input, size, true);
            report.accept("RDB version " + reader.version() + ", " + size + " bytes");
            reader.readAll(survey);
            summarise(survey);
            report.accept(reader.isChecksummed() ? "Sound, with a correct checksum" : "Sound, but without a checksum");
            return reader.offset();
        }
    }

    private static Tools toolsOn(Heap heap) {
        KeyHasher hasher = new KeyHasher(new SecureRandom().nextLong());
        return new Tools(heap.newAllocator(), hasher, Config.defaults(), InstantSource.system());
    }

    private void count(SavedKey key, Type type) {
        keysByDatabase
                .computeIfAbsent(key.database(), _ -> new EnumMap<>(Type.class))
                .merge(type, 1L, Long::sum);
        timed += key.deadline() == SavedKey.NONE ? 0 : 1;
        dead += key.isDead(now) ? 1 : 0;
        if (key.encoding() == Encoding.MODULE) {
            ours++;
            report.accept("Not for Redis or Valkey: the Bloom filter under " + key.describe());
        }
    }

    private void summarise(Survey survey) {
        survey.fields()
                .forEach((name, value) -> report.accept(Words.quoteIfNeeded(name) + ": " + Words.quoteIfNeeded(value)));
        keysByDatabase.forEach((database, counts) -> {
            List<String> parts = new ArrayList<>();
            counts.forEach((type, count) -> parts.add(count + " " + type.label()));
            report.accept("Keys in database " + database + ": " + String.join(", ", parts));
        });
        report.accept("Keys with a deadline: " + timed + ", of which it has passed for " + dead);
        report.accept("Keys that a plain Redis could not load: " + ours);
        report.accept("Function libraries: " + survey.libraries().size());
    }
}
