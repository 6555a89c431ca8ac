package dev.cinnabar.commands.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Command;
import dev.cinnabar.keyspace.Databases;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.array.ArrayCursor;
import dev.cinnabar.structures.array.SparseArray;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/**
 * DEBUG DIGEST and DIGEST-VALUE: SHA-1 fingerprints that do not depend on how or in what order data is stored. A value is
 * read through the command that lists it, so those calls show in the statistics. A deadline counts, but not its time, and
 * the deadlines of hash fields do not count.
 */
final class Digests {
    private static final int BYTES = 20;
    private static final int ORDERED = 0;

    /** Redis hashes every gap of an array, which could take for ever. With more than these, indexes stand for them. */
    private static final long MOST_GAPS = 1 << 20;

    /**
     * How to fingerprint one type.
     *
     * @param code the type's number in Redis
     * @param unorderedGroup how many strings of the reply belong together, where the order of such groups means nothing
     */
    private record Recipe(int code, int unorderedGroup, String command, List<String> options) {}

    private final Call call;
    private final Client reader;
    private final ReplyWriter listing;
    private final MessageDigest sha1;

    private Digests(Call call) {
        this.call = call;
        reader = new Client(0, call.client().link(), call.keys().now(), true);
        reader.select(call.client().database());
        reader.preferences().noTouch = true;
        listing = call.workspace().newReplyWriter();
        try {
            sha1 = MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static void ofValues(Call call) {
        Digests digests = new Digests(call);
        call.reply().array(call.args().count() - 2);
        for (int i = 2; i < call.args().count(); i++) {
            byte[] digest = new byte[BYTES];
            digests.addValue(digest, call.args().get(i));
            call.reply().status(HexFormat.of().formatHex(digest));
        }
    }

    static void ofEverything(Call call) {
        Digests digests = new Digests(call);
        byte[] digest = new byte[BYTES];
        call.keys().guard().requireAll();
        for (int database = 0; database < call.server().store().databaseCount(); database++) {
            if (call.server().store().census(database).keys() > 0) {
                digests.addDatabase(digest, database);
            }
        }
        call.reply().status(HexFormat.of().formatHex(digest));
    }

    private void addDatabase(byte[] digest, int database) {
        reader.select(database);
        call.keys().select(database);
        List<Slice> keys = new ArrayList<>();
        Scratch scratch = new Scratch();
        new Databases(call.keys()).forEach(entry -> keys.add(entry.key(scratch).copy()));
        chain(digest, bigEndian(database));
        for (Slice key : keys) {
            byte[] ofKey = new byte[BYTES];
            chain(ofKey, key.array());
            addValue(ofKey, key);
            merge(digest, ofKey);
        }
    }

    private void addValue(byte[] digest, Slice key) {
        Entry entry = call.keys().find(key);
        if (entry == null) {
            return;
        }
        boolean expires = entry.deadline() != Entry.NO_DEADLINE;
        Recipe recipe = recipe(entry.type());
        chain(digest, bigEndian(recipe.code));
        List<byte[]> strings = entry.type() == Type.ARRAY ? elementsAndGaps(entry) : read(recipe, key);
        if (recipe.unorderedGroup == ORDERED) {
            strings.forEach(string -> chain(digest, string));
        } else if (recipe.unorderedGroup == 1) {
            strings.forEach(string -> merge(digest, string));
        } else {
            for (int i = 0; i < strings.size(); i += recipe.unorderedGroup) {
                byte[] ofGroup = new byte[BYTES];
                strings.subList(i, i + recipe.unorderedGroup).forEach(string -> chain(ofGroup, string));
                merge(digest, ofGroup);
            }
        }
        if (expires) {
            merge(digest, "!!expire!!".getBytes(US_ASCII));
        }
    }

    private static Recipe recipe(Type type) {
        return switch (type) {
            case STRING -> new Recipe(0, ORDERED, "get", List.of());
            case LIST -> new Recipe(1, ORDERED, "lrange", List.of("0", "-1"));
            case SET -> new Recipe(2, 1, "smembers", List.of());
            case SORTED_SET -> new Recipe(3, 2, "zrange", List.of("0", "-1", "WITHSCORES"));
            case HASH -> new Recipe(4, 2, "hgetall", List.of());
            case STREAM -> new Recipe(6, ORDERED, "xrange", List.of("-", "+"));
            case ARRAY -> new Recipe(7, ORDERED, "", List.of());
            case BLOOM -> throw new CommandException("ERR a Bloom filter has no digest");
        };
    }

    private List<byte[]> elementsAndGaps(Entry entry) {
        SparseArray array = new SparseArray(call.workspace().allocator()).open(entry);
        boolean listsGaps = Long.compareUnsigned(array.length() - array.count(), MOST_GAPS) <= 0;
        byte[] gap = "(null)".getBytes(US_ASCII);
        List<byte[]> strings = new ArrayList<>();
        for (ArrayCursor cursor = array.walk(0, SparseArray.LAST_INDEX); cursor.next(); ) {
            if (listsGaps) {
                strings.addAll(Collections.nCopies((int) (cursor.index() - strings.size()), gap));
            } else {
                strings.add(Long.toUnsignedString(cursor.index()).getBytes(US_ASCII));
            }
            strings.add(cursor.item().text().toByteArray());
        }
        return strings;
    }

    /** The bulk strings of the command's reply, however they are nested. */
    private List<byte[]> read(Recipe recipe, Slice key) {
        Arguments args = new Arguments();
        args.add(Slice.of(recipe.command));
        args.add(key);
        recipe.options.stream().map(Slice::of).forEach(args::add);
        Command command = call.server().commands().all().stream()
                .filter(candidate -> candidate.name().equals(recipe.command))
                .findFirst()
                .orElseThrow();
        call.workspace().runner().run(command, new Call(call.workspace(), reader, args, listing));
        byte[] reply = listing.take();
        List<byte[]> strings = new ArrayList<>();
        for (int at = 0, lineEnd; at < reply.length; at = lineEnd + 2) {
            lineEnd = at;
            while (reply[lineEnd] != '\r') {
                lineEnd++;
            }
            if (reply[at] == '$') {
                int start = lineEnd + 2;
                lineEnd = start + (int) Integers.parse(reply, at + 1, lineEnd);
                strings.add(Arrays.copyOfRange(reply, start, lineEnd));
            }
        }
        return strings;
    }

    /** Adds data whose order does not matter. */
    private void merge(byte[] digest, byte[] data) {
        byte[] hash = sha1.digest(data);
        for (int i = 0; i < BYTES; i++) {
            digest[i] ^= hash[i];
        }
    }

    /** Adds data whose order matters. */
    private void chain(byte[] digest, byte[] data) {
        merge(digest, data);
        System.arraycopy(sha1.digest(digest), 0, digest, 0, BYTES);
    }

    private static byte[] bigEndian(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
