package dev.cinnabar.commands.sortedsets;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.sorted.SortedSet;

/** The work of ZADD, ZINCRBY and GEOADD: their options, then their scores, all checked before {@link #apply} changes a set. */
public final class Addition {
    private static final Event ZADD = new Event(Flag.SORTED_SET, "zadd");
    private static final Event ZINCR = new Event(Flag.SORTED_SET, "zincr");

    private final SortedSets sets;
    private final LongList scoreBits = new LongList();
    private boolean onlyNew;
    private boolean onlyExisting;
    private boolean countsUpdates;
    private boolean onlyGreater;
    private boolean onlyLess;
    private boolean increments;

    private long added;
    private long updated;

    /** NaN if the options left the last member alone. */
    private double lastScore;

    public Addition(SortedSets sets) {
        this.sets = sets;
    }

    public void begin() {
        onlyNew = onlyExisting = countsUpdates = onlyGreater = onlyLess = increments = false;
        scoreBits.clear();
    }

    /** Takes NX, XX or CH. Returns false for any other word. */
    public boolean takeOption(Slice word) {
        if (word.is("NX")) {
            onlyNew = true;
        } else if (word.is("XX")) {
            onlyExisting = true;
        } else if (word.is("CH")) {
            countsUpdates = true;
        } else {
            return false;
        }
        return true;
    }

    /** Takes GT, LT or INCR. Returns false for any other word. */
    boolean takeScoreOption(Slice word) {
        if (word.is("GT")) {
            onlyGreater = true;
        } else if (word.is("LT")) {
            onlyLess = true;
        } else if (word.is("INCR")) {
            increment();
        } else {
            return false;
        }
        return true;
    }

    void increment() {
        increments = true;
    }

    public boolean excludesEveryMember() {
        return onlyNew && onlyExisting;
    }

    void checkOptions(int members) {
        if (excludesEveryMember()) {
            throw new CommandException("ERR XX and NX options at the same time are not compatible");
        }
        if ((onlyNew && (onlyGreater || onlyLess)) || (onlyGreater && onlyLess)) {
            throw new CommandException("ERR GT, LT, and/or NX options at the same time are not compatible");
        }
        if (increments && members > 1) {
            throw new CommandException("ERR INCR option supports a single increment-element pair");
        }
    }

    public void takeScore(double score) {
        scoreBits.accept(Double.doubleToRawLongBits(score));
    }

    /** Changes the key and replies. The members stand {@code step} arguments apart, in the order of their scores. */
    public void apply(Call call, int firstMember, int step) {
        added = 0;
        updated = 0;
        lastScore = Double.NaN;
        Slice key = call.args().get(1);
        Entry entry = call.keys().write(key, Type.SORTED_SET);
        if (entry == null && !onlyExisting) {
            entry = call.keys().create(key, Kind.SORTED_SET_PACKED, 0);
        }
        if (entry != null) {
            putAll(entry, call.args(), firstMember, step);
        }
        if (added + updated > 0) {
            call.keys().changed(key, increments ? ZINCR : ZADD, added + updated);
        }
        reply(call.reply());
    }

    private void putAll(Entry entry, Arguments args, int firstMember, int step) {
        SortedSet set = sets.open(entry);
        try {
            set.expect(scoreBits.size(), sets.limits());
            for (int i = 0; i < scoreBits.size(); i++) {
                put(set, args.get(firstMember + i * step), Double.longBitsToDouble(scoreBits.get(i)));
            }
        } finally {
            entry.setKind(SortedSets.kind(set.isPacked()));
        }
    }

    private void put(SortedSet set, Slice member, double score) {
        long entry = set.find(member);
        if (entry == NULL && !onlyExisting) {
            set.add(member, score, sets.limits());
            lastScore = score;
            added++;
        } else if (entry != NULL && !onlyNew) {
            update(set, entry, member, score);
        }
    }

    private void update(SortedSet set, long entry, Slice member, double given) {
        double current = set.score(entry);
        double score = increments ? current + given : given;
        if (Double.isNaN(score)) {
            throw new CommandException("ERR resulting score is not a number (NaN)");
        }
        if ((onlyGreater && score <= current) || (onlyLess && score >= current)) {
            return;
        }
        lastScore = score;
        if (score != current) {
            set.rescore(entry, member, score);
            updated++;
        }
    }

    private void reply(ReplyWriter reply) {
        if (!increments) {
            reply.integer(countsUpdates ? added + updated : added);
        } else if (Double.isNaN(lastScore)) {
            reply.nil();
        } else {
            reply.real(lastScore);
        }
    }
}
