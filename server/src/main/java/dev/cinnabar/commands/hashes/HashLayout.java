package dev.cinnabar.commands.hashes;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Layout;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Relocation;
import dev.cinnabar.structures.hash.PackedHash;
import dev.cinnabar.structures.hash.TableHash;

/** Tells the keyspace about the hashes that may hold deadlines. */
abstract class HashLayout implements Layout {
    private final OpenHash open;
    private final Counters counters;
    private final Scratch key = new Scratch();

    private HashLayout(Workspace workspace) {
        open = new OpenHash(workspace);
        counters = workspace.counters();
    }

    static void declare(Declarations all) {
        all.layout(Kind.HASH_PACKED_TIMED, OfPacked::new);
        all.layout(Kind.HASH_TABLE, OfTable::new);
    }

    @Override
    public void expireParts(Entry entry, Budget budget) {
        open.open(entry.key(key), entry);
        counters.add(Counter.EXPIRED_SUBKEYS_ACTIVE, open.expire(budget));
    }

    private static final class OfPacked extends HashLayout {
        private final PackedHash view;

        OfPacked(Workspace workspace) {
            super(workspace);
            view = new PackedHash(workspace.allocator());
        }

        @Override
        public boolean release(Payload value, Budget budget) {
            return true;
        }

        @Override
        public void copy(Payload source, Payload target) {}

        @Override
        public Relocation relocation(Mover mover) {
            return _ -> true;
        }

        @Override
        public long bytes(Payload value, long samples) {
            return 0;
        }

        @Override
        public long nextDeadline(Payload value) {
            return view.open(value).earliestDeadline();
        }
    }

    private static final class OfTable extends HashLayout {
        private final TableHash view;

        OfTable(Workspace workspace) {
            super(workspace);
            view = new TableHash(workspace.allocator(), workspace.newTable());
        }

        @Override
        public boolean release(Payload value, Budget budget) {
            return view.open(value).release(budget);
        }

        @Override
        public void copy(Payload source, Payload target) {
            view.open(source).copyTo(target);
        }

        @Override
        public Relocation relocation(Mover mover) {
            return Relocation.byCursor((value, cursor) -> view.open(value).relocate(cursor, mover));
        }

        @Override
        public long bytes(Payload value, long samples) {
            return view.open(value).bytes();
        }

        @Override
        public long nextDeadline(Payload value) {
            return view.open(value).earliestDeadline();
        }
    }
}
