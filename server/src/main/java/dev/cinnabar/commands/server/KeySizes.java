package dev.cinnabar.commands.server;

import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.hashes.HashCommands;
import dev.cinnabar.commands.lists.Lists;
import dev.cinnabar.commands.sets.Sets;
import dev.cinnabar.commands.sortedsets.SortedSets;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Store;
import dev.cinnabar.keyspace.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;

/**
 * The section of INFO that counts keys by their size. Keeping the counts current would slow every write, so asking for
 * them starts a walk over the keys. A small one ends before the reply. A long one goes on in slices, and meanwhile the
 * reply is the result of the one before.
 */
final class KeySizes {
    private static final int KEYS_PER_SLICE = 1000;
    private static final long MILLIS_BETWEEN_SLICES = 10;
    private static final int SAMPLES = 5;

    private final AtomicBoolean walking = new AtomicBoolean();
    private volatile Map<String, String> result = Map.of();

    private KeySizes() {}

    static KeySizes of(Server server) {
        return server.feature(KeySizes.class, _ -> new KeySizes());
    }

    void refresh(Workspace workspace) {
        if (walking.compareAndSet(false, true)) {
            Walk walk = new Walk(workspace);
            if (workspace.keys().guard().tryRoam()) {
                walk.step();
            } else {
                workspace.loop().roam(walk::step);
            }
        }
    }

    void report(InfoSection.Fields fields) {
        result.forEach(fields::put);
    }

    /** The keys of one type in one database. Bin 0 is for size 0, and bin n for sizes from 2^(n-1). */
    private static final class Distribution {
        final String name;
        final Type type;
        final ToLongFunction<Entry> size;
        private final long[] bins = new long[Long.SIZE];

        Distribution(String name, Type type, ToLongFunction<Entry> size) {
            this.name = name;
            this.type = type;
            this.size = size;
        }

        void add(Entry entry) {
            bins[Long.SIZE - Long.numberOfLeadingZeros(size.applyAsLong(entry))]++;
        }

        /** Empties it, and returns what it held as in {@code 0=1,512=3,1K=2}. */
        String take() {
            StringJoiner text = new StringJoiner(",");
            for (int bin = 0; bin < bins.length; bin++) {
                if (bins[bin] > 0) {
                    int unit = (bin - 1) / 10;
                    String from = bin == 0 ? "0" : (1 << (bin - 1) % 10) + " KMGTPE".substring(unit, unit + 1);
                    text.add(from.strip() + "=" + bins[bin]);
                    bins[bin] = 0;
                }
            }
            return text.toString();
        }
    }

    /** It stays on one loop, and each step runs with the roaming token. */
    private final class Walk {
        private final Workspace workspace;
        private final Databases databases;
        private final List<Distribution> distributions = new ArrayList<>();
        private final Map<String, String> found = new LinkedHashMap<>();
        private int database;
        private long cursor;
        private int keysLeftInSlice;

        Walk(Workspace workspace) {
            this.workspace = workspace;
            databases = new Databases(workspace.keys());
            Lists lists = new Lists(workspace);
            Sets sets = new Sets(workspace);
            SortedSets sortedSets = new SortedSets(workspace);
            measure("strings_sizes", Type.STRING, new Strings(workspace)::length);
            measure("lists_items", Type.LIST, entry -> lists.open(entry).size());
            measure("sets_items", Type.SET, entry -> sets.open(entry).size());
            measure(
                    "zsets_items",
                    Type.SORTED_SET,
                    entry -> sortedSets.open(entry).size());
            measure("hashes_items", Type.HASH, HashCommands.fieldCounter(workspace));
            if (workspace.config().get(Settings.KEY_MEMORY_HISTOGRAMS)) {
                for (Distribution items : List.copyOf(distributions.subList(1, distributions.size()))) {
                    measure(
                            items.name.replace("_items", "_sizes"),
                            items.type,
                            entry -> workspace.keys().values().bytes(entry, SAMPLES));
                }
            }
        }

        private void measure(String name, Type type, ToLongFunction<Entry> size) {
            distributions.add(new Distribution(name, type, size));
        }

        @SuppressWarnings("FutureReturnValueIgnored") // A walk ends by itself, or with its loop.
        void step() {
            Store store = workspace.server().store();
            keysLeftInSlice = KEYS_PER_SLICE;
            while (database < store.databaseCount() && keysLeftInSlice > 0) {
                workspace.keys().select(database);
                cursor = store.census(database).keys() == 0 ? 0 : databases.survey(cursor, keysLeftInSlice, this::add);
                if (cursor == 0) {
                    finishDatabase();
                }
            }
            if (database < store.databaseCount()) {
                workspace.loop().roamAfter(MILLIS_BETWEEN_SLICES, this::step);
            } else {
                result = found;
                walking.set(false);
            }
        }

        private void add(Entry entry) {
            keysLeftInSlice--;
            for (Distribution distribution : distributions) {
                if (distribution.type == entry.type()) {
                    distribution.add(entry);
                }
            }
        }

        private void finishDatabase() {
            for (Distribution distribution : distributions) {
                String bins = distribution.take();
                if (!bins.isEmpty()) {
                    found.put("db" + database + "_distrib_" + distribution.name, bins);
                }
            }
            database++;
        }
    }
}
