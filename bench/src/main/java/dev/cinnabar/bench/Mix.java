package dev.cinnabar.bench;

import static java.util.stream.Collectors.joining;

import dev.cinnabar.app.bench.Draw;
import dev.cinnabar.app.bench.Template;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads and writes of one family on data of one size. The commands are {@link Template}s, and leave the data about as large as
 * they found it.
 *
 * @param fill runs for each element beforehand, unless it is empty
 * @param subscribers how many listen to the {@link #channel}
 */
record Mix(String family, String size, Draw.Stock stock, String fill, String commands, int subscribers) {
    private static final int SMALL_COLLECTIONS = 20_000;

    /** As many as a random digit tells apart. */
    private static final int SMALL_ELEMENTS = 10;

    private static final int SMALL_VALUE_BYTES = 19;
    private static final int LARGE_VALUE_BYTES = 150;
    private static final int LARGE_ELEMENTS = 120_000;

    static List<Mix> ofAllFamilies() {
        String strings = "GET @{#} ; SET @{#} &value ; GETRANGE @{#} 2 12 ; INCRBY @{#}:n 3 ; MGET @{#}:n @{#}:none";
        String keys = "EXISTS @# ; EXPIRE @# 7??? ; TTL @# ; TYPE @# ; DEL @# ; SET @# &value";
        return Stream.of(
                        List.of(
                                of("strings", "small", 300_000, SMALL_VALUE_BYTES, "SET @{#} &value", strings),
                                of("strings", "large", 20_000, 3_000, "SET @{#} &value", strings),
                                of("keys", "small", 3_000, SMALL_VALUE_BYTES, "SET @# &value", keys),
                                of("keys", "large", 600_000, SMALL_VALUE_BYTES, "SET @# &value", keys)),
                        collections(
                                "hashes",
                                "HSET $key f$item &value",
                                "HGET $key f$item ; HSET $key f$item &value ; HMGET $key f$item f1 absent"
                                        + " ; HINCRBY $key hits 1 ; HEXISTS $key f$item"),
                        collections(
                                "lists",
                                "RPUSH $key &value",
                                "RPUSH $key &value ; LINDEX $key -3 ; LRANGE $key 0 4 ; LLEN $key ; LPOP $key"),
                        collections(
                                "sets",
                                "SADD $key member$item",
                                "SISMEMBER $key member$item ; SREM $key member$item ; SADD $key member$item"
                                        + " ; SCARD $key ; SRANDMEMBER $key 3"),
                        collections(
                                "sorted-sets",
                                "ZADD $key 1????? m$item",
                                "ZADD $key 1????? m$item ; ZSCORE $key m$item ; ZINCRBY $key 2.5 m$item"
                                        + " ; ZREVRANK $key m$item ; ZRANGEBYSCORE $key 1????? +inf LIMIT 0 5"),
                        collections(
                                "streams",
                                "XADD $key * kind view page &value",
                                "XADD $key MAXLEN $length * kind view page &value ; XLEN $key"
                                        + " ; XREVRANGE $key + - COUNT 3 ; XRANGE $key - + COUNT 1"),
                        collections(
                                "arrays",
                                "ARSET $key $item &value",
                                "ARSET $key $item &value ; ARGET $key $item ; ARMGET $key $item 1 ; ARCOUNT $key"
                                        + " ; ARGETRANGE $key 2 5"),
                        collections(
                                "bitmaps",
                                "SETBIT $key 1$item9 1",
                                "SETBIT $key 1$item? 1 ; GETBIT $key 1$item? ; BITFIELD $key INCRBY u8 1$item0 1"
                                        + " ; BITCOUNT $key 0 2000 ; BITPOS $key 0"),
                        collections(
                                "hyperloglog",
                                "PFADD $key v$item",
                                "PFADD $key v$item ; PFADD $key w$item v$item x$item ; PFCOUNT $key"),
                        collections(
                                "geo",
                                "GEOADD $key -7?.???? 3?.???? p$item",
                                "GEOADD $key -7?.???? 3?.???? p$item ; GEOPOS $key p$item ; GEODIST $key p$item p1 km"
                                        + " ; GEOSEARCH $key FROMMEMBER p$item BYRADIUS 3 km ASC"),
                        collections("sort", 400, "RPUSH $key 1?????", "SORT $key LIMIT 0 5 ; SORT $key DESC ALPHA"),
                        List.of(messages("small", SMALL_VALUE_BYTES, 1), messages("large", 600, 4)))
                .flatMap(List::stream)
                .toList();
    }

    static Mix of(String family, String size, long elements, int valueBytes, String fill, String commands) {
        byte[] value = new byte[valueBytes];
        SplittableRandom random = new SplittableRandom(valueBytes);
        for (int index = 0; index < value.length; index++) {
            value[index] = (byte) random.nextInt('a', 'z' + 1);
        }
        String prefix =
                family.substring(0, 3) + Integer.toString(Math.floorMod((family + size).hashCode(), 1 << 20), 36);
        return new Mix(
                family, size, new Draw.Stock(prefix + ":", elements, Map.of("&value", value)), fill, commands, 0);
    }

    String channel() {
        return stock.prefix();
    }

    private static List<Mix> collections(String family, String fill, String commands) {
        return collections(family, LARGE_ELEMENTS, fill, commands);
    }

    /** Many small ones, and one large one. In the commands, $key names one of them and $item numbers an element. */
    private static List<Mix> collections(String family, int largeElements, String fill, String commands) {
        String fillSmall = IntStream.range(0, SMALL_ELEMENTS)
                .mapToObj(item -> bind(fill, "@#", Integer.toString(item), SMALL_ELEMENTS))
                .collect(joining(" ; "));
        String onSmall = bind(commands, "@#", "?", SMALL_ELEMENTS);
        String fillLarge = bind(fill, "@", "#", largeElements);
        String onLarge = bind(commands, "@", "#", largeElements);
        return List.of(
                of(family, "small", SMALL_COLLECTIONS, SMALL_VALUE_BYTES, fillSmall, onSmall),
                of(family, "large", largeElements, LARGE_VALUE_BYTES, fillLarge, onLarge));
    }

    private static String bind(String commands, String key, String item, int length) {
        return commands.replace("$key", key).replace("$item", item).replace("$length", Integer.toString(length));
    }

    private static Mix messages(String size, int bytes, int subscribers) {
        Mix mix = of("pub/sub", size, 1, bytes, "", "PUBLISH @ &value ; PUBLISH @unheard &value");
        return new Mix(mix.family, size, mix.stock, mix.fill, mix.commands, subscribers);
    }
}
