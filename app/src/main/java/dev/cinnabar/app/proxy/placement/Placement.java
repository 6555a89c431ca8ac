package dev.cinnabar.app.proxy.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.bytes.ByteSearch;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Maps keys to a fixed set of servers. When one is ejected or returns, a new placement is made. Immutable, and a lookup
 * allocates nothing.
 *
 * <p>The order of the file plays no part. Servers are ranked by their names' lengths and then their bytes.
 */
public final class Placement {
    /** What {@link #serverOf} returns if no server is live. */
    public static final int NOWHERE = -1;

    private static final int KETAMA_POINTS = 160;
    private static final int POINTS_PER_DIGEST = 4;
    private static final int MAX_LABEL_BYTES = 272;
    private static final long HIGHEST_HASH = 0xffff_ffffL;

    /** A server, as far as placement cares. */
    public interface Member {
        String name();

        int weight();
    }

    private final Hashes hashes;
    private final Distribution distribution;
    private final byte[] tag;

    /** The live servers' indexes, by rank. */
    private final int[] ranked;

    private final int totalWeight;

    /** Their owners are ranks. */
    private final Arcs arcs;

    public Placement(Scheme scheme, List<? extends Member> servers) {
        this(scheme, servers, _ -> true);
    }

    /** Leaves out the servers whose indexes are not live. */
    public Placement(Scheme scheme, List<? extends Member> servers, IntPredicate live) {
        hashes = new Hashes(scheme.hash(), scheme.unsigned());
        distribution = scheme.distribution();
        tag = scheme.tag().getBytes(UTF_8);
        Comparator<byte[]> byName =
                Comparator.<byte[]>comparingInt(name -> name.length).thenComparing(Arrays::compareUnsigned);
        ranked = IntStream.range(0, servers.size())
                .filter(live)
                .boxed()
                .sorted(Comparator.comparing(index -> servers.get(index).name().getBytes(UTF_8), byName))
                .mapToInt(Integer::intValue)
                .toArray();
        List<Member> members =
                Arrays.stream(ranked).<Member>mapToObj(servers::get).toList();
        totalWeight = members.stream().mapToInt(Member::weight).sum();
        arcs = distribution == Distribution.KETAMA ? ring(members) : shares(members);
    }

    /** An index into the servers that this was given, or {@link #NOWHERE}. */
    public int serverOf(Slice key) {
        if (ranked.length <= 1) {
            return ranked.length == 0 ? NOWHERE : ranked[0];
        }
        int rank = switch (distribution) {
            case KETAMA -> arcs.ownerOf(hash(key));
            case MODULA -> arcs.ownerOf(Integer.remainderUnsigned(hash(key), totalWeight));
            case RANDOM -> ThreadLocalRandom.current().nextInt(ranked.length);
        };
        return ranked[rank];
    }

    /** What is inside the key's tag, or else all of it. */
    public Slice hashedPart(Slice key) {
        long span = hashedSpan(key);
        int start = (int) (span >>> Integer.SIZE);
        return new Slice().wrap(key.array(), start, (int) span - start);
    }

    private int hash(Slice key) {
        long span = hashedSpan(key);
        return key.isEmpty() ? 0 : hashes.of(key.array(), (int) (span >>> Integer.SIZE), (int) span);
    }

    /** The start in the high half, and the end in the low one. */
    private long hashedSpan(Slice key) {
        int from = key.offset();
        int to = from + key.length();
        if (tag.length > 0) {
            int inside = ByteSearch.indexOf(tag[0], key.array(), from, to) + 1;
            int close = ByteSearch.indexOf(tag[1], key.array(), inside, to);
            if (close < to && close > inside) {
                return (long) inside << Integer.SIZE | close;
            }
        }
        return (long) from << Integer.SIZE | to;
    }

    /** Each server's points are the quarters of the digests of "name-0", "name-1" and so on. */
    private Arcs ring(List<Member> members) {
        LongStream.Builder points = LongStream.builder();
        for (int rank = 0; rank < members.size(); rank++) {
            Member member = members.get(rank);
            // Single precision, in this order: the rounding leaves some servers a digest short, as it does in
            // twemproxy.
            float share = (float) member.weight() / (float) totalWeight;
            int digests = (int) (share * KETAMA_POINTS / POINTS_PER_DIGEST * members.size());
            for (int number = 0; number < digests; number++) {
                byte[] label = (member.name() + "-" + number).getBytes(UTF_8);
                byte[] digest = Hashes.md5(label, 0, Math.min(label.length, MAX_LABEL_BYTES));
                for (int quarter = 0; quarter < POINTS_PER_DIGEST; quarter++) {
                    points.add(Arcs.arc(LittleEndian.getInt(digest, quarter * Integer.BYTES), rank));
                }
            }
        }
        return new Arcs(points.build().toArray(), HIGHEST_HASH);
    }

    /** Each server has as many remainders in a row as it has weight. */
    private Arcs shares(List<Member> members) {
        long[] shares = new long[members.size()];
        int taken = 0;
        for (int rank = 0; rank < shares.length; rank++) {
            taken += members.get(rank).weight();
            shares[rank] = Arcs.arc(taken - 1, rank);
        }
        return new Arcs(shares, totalWeight);
    }
}
