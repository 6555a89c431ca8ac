package dev.cinnabar.commands.streams;

import dev.cinnabar.resp.Arguments;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.stream.StreamId;

/** A reusable list of IDs, for the length of one command. */
final class IdList {
    private final IdSyntax syntax = new IdSyntax();
    private final LongList parts = new LongList();
    private final StreamId id = new StreamId();

    /** Reads all the IDs before any is acted on, so that a bad one leaves everything as it was. */
    void parse(Arguments args, int first, int count) {
        clear();
        for (int i = first; i < first + count; i++) {
            add(syntax.exact(args.get(i), id));
        }
    }

    /** Reads up to the first argument that is no ID, and returns its index. */
    int parseWhileValid(Arguments args, int first) {
        clear();
        while (first + size() < args.count() && syntax.tryExact(args.get(first + size()), id)) {
            add(id);
        }
        return first + size();
    }

    void clear() {
        parts.clear();
    }

    void add(StreamId added) {
        parts.accept(added.millis());
        parts.accept(added.sequence());
    }

    int size() {
        return parts.size() / 2;
    }

    /** Holds until the next call. */
    StreamId get(int index) {
        return id.set(parts.get(2 * index), parts.get(2 * index + 1));
    }
}
