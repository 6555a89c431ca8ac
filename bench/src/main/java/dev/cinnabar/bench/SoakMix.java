package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * The requests of the soak's busy clients, for one thread.
 *
 * <p>Each line of the menu has a weight, and commands that go together. A word may end in {@code #N}, a random number
 * from 1 to N, or in {@code $N}, one that its whole line shares; N is 20,000 if left out. {@code @} is a value of the size that is in fashion,
 * and {@code @N} one of up to N bytes. In a script, {@code ~} is a blank.
 */
final class SoakMix {
    /** Every deadline in the menu is at most this far away, or days. */
    static final Duration LONGEST_SHORT_LIFE = Duration.ofSeconds(3);

    /** Errors that follow from keys coming and going. */
    static final List<String> EXPECTED_ERRORS = List.of("BUSYGROUP", "ERR no such key");

    /** Transactions move amounts within the ledger, so a sum other than zero shows half of one. */
    static final String LIBRARY = """
            #!lua name=soak
            redis.register_function('audit', function(keys)
              local sum = 0
              for _, amount in ipairs(redis.call('hvals', keys[1])) do sum = sum + amount end
              return sum == 0 and 0 or redis.error_reply('the ledger does not balance')
            end)""";

    private static final String MENU = """
            900 SET string:#1000000 @
            600 GET string:#1000000
            200 SET brief:#1000000 @ PX #3000
            100 SET lasting:#100000 @40 EX 9999#999
            100 MGET string:#1000000 string:#1000000 brief:#1000000 lasting:#100000
             50 MSET string:#1000000 @ string:#1000000 @
            100 INCRBY count:#50000 #100
             20 INCRBYFLOAT real:#5000 0.#999
             30 APPEND text:$ @100 ; PEXPIRE text:$ #3000 NX
             30 SETBIT bits:#500 #80000 1 ; BITCOUNT bits:#500
              2 BITOP XOR bits:#500 bits:#500 bits:#500
             30 PFADD visitors:#200 #10000000
              2 PFCOUNT visitors:#200
            150 HSET hash:$ field:#20 @60 field:#20 #100000 ; HGET hash:$ field:#20
             30 HGETALL hash:$ ; HDEL hash:$ field:#20
             40 HSETEX session:$ PX #3000 FIELDS 1 field:#8 @40 ; HSETEX session:$ EX 9999#999 FIELDS 1 field:#8 @40
             60 HSET index field:#200000 @40 ; HDEL index field:#400000
            100 LPUSH list:#2000 @ ; RPOP list:#2000
             20 LRANGE list:#2000 0 19 ; LTRIM list:#2000 0 99 ; LMOVE list:#2000 list:#2000 LEFT RIGHT
            100 SADD set:$ #600 ; SISMEMBER set:$ #600 ; SADD tags:#2000 tag:#300
             20 SPOP set:$ 2 ; SINTERSTORE common:$ tags:#2000 tags:#2000
            100 ZADD rank:$ #1000 member:#200 ; ZRANGE rank:$ 0 9 WITHSCORES
             60 ZINCRBY board #100 player:#200000 ; ZRANK board player:#200000 ; ZREM board player:#400000
             10 ZPOPMIN rank:$ ; ZUNIONSTORE union:#500 2 rank:$ rank:#20000
             20 GEOADD places:#50 13.#9999 52.#9999 place:#1000
              2 GEOSEARCH places:#50 FROMLONLAT 13.5 52.5 BYRADIUS 5 km ASC COUNT 10
             60 XADD log:#200 MAXLEN ~ 500 * kind #9 body @100
             20 MULTI ; XGROUP CREATE work:$2000 team 0 MKSTREAM ; XADD work:$2000 MAXLEN 8 1-* job @40 ; \
                XREADGROUP GROUP team hand:#3 COUNT 2 STREAMS work:$2000 > ; XACK work:$2000 team 1-#20 ; EXEC ; \
                PEXPIRE work:#20000 #3000
             40 ARSET array:#2000 #1000 @40 ; ARGET array:#2000 #1000 ; ARDEL array:#2000 #1000
             10 ARRING ring:#200 100 @40
             20 BF.ADD seen:#200 #5000 ; BF.EXISTS seen:#200 #5000
             40 DEL string:#1000000 ; UNLINK rank:#200000 list:#20000
             10 RENAME hash:#20000 hash:#20000 ; COPY set:$ copy:#20000 REPLACE ; PEXPIRE rank:$ #3000
              2 SCAN #100000 COUNT 20 ; RANDOMKEY ; SORT set:$ LIMIT 0 5
             40 MULTI ; HINCRBY ledger account:#8 $ ; SET string:#1000000 @ ; HINCRBY ledger account:#8 -$ ; EXEC
             10 WATCH count:$ ; MULTI ; INCR count:$ ; EXEC
             10 FCALL audit 1 ledger
             40 EVAL if~redis.call('set',KEYS[1],ARGV[1],'NX','PX',500)~then~return~1~end~\
            return~redis.call('del',KEYS[1]) 1 lock:$ @20
             10 EVAL local~job=cjson.decode(redis.call('get',KEYS[1])or'{"tries":0}')~job.tries=job.tries+1~\
            return~redis.call('set',KEYS[1],cjson.encode(job)) 1 job:$
              5 EVAL return~redis.call('incrby',KEYS[1],1)+#1000000000 1 count:$
             20 PUBLISH news:#10 @100
              2 RPUSH queue:#4 @100 ; ZADD urgent #1000 job:#1000 ; XADD events MAXLEN 100 * what @40
            """;

    private static final int SHARED_NUMBERS = 20_000;
    private static final int LARGEST_VALUE = 1 << 20;
    private static final int BATCHES_PER_LARGE_VALUE = 500;
    private static final int LINES_PER_BATCH = 32;

    private final SplittableRandom random = new SplittableRandom();
    private final byte[] noise = new byte[LARGEST_VALUE];
    private final byte[] word = new byte[LARGEST_VALUE];
    private final IntSupplier fashionableBytes;
    private final List<List<List<Word>>> lines;
    private final List<List<Word>> largeLine = parse("SET large:#20 @" + LARGEST_VALUE + " ; GET large:#20");
    private int shared;

    /** Writes itself to {@link #word}, and returns its length. */
    private interface Word {
        int write();
    }

    SoakMix(IntSupplier fashionableBytes) {
        this.fashionableBytes = fashionableBytes;
        random.nextBytes(noise);
        lines = MENU.lines()
                .map(line -> line.strip().split(" ", 2))
                .flatMap(halves -> Collections.nCopies(Integer.parseInt(halves[0]), parse(halves[1])).stream())
                .toList();
    }

    /** Returns the number of commands. */
    int putBatch(Connection connection) {
        int commands = random.nextInt(BATCHES_PER_LARGE_VALUE) == 0 ? put(largeLine, connection) : 0;
        for (int i = 0; i < LINES_PER_BATCH; i++) {
            commands += put(lines.get(random.nextInt(lines.size())), connection);
        }
        return commands;
    }

    private int put(List<List<Word>> line, Connection connection) {
        shared = random.nextInt(SHARED_NUMBERS);
        for (List<Word> command : line) {
            connection.beginCommand(command.size());
            command.forEach(each -> connection.putWord(word, each.write()));
        }
        return line.size();
    }

    private List<List<Word>> parse(String line) {
        return Stream.of(line.split(" +; +", -1))
                .map(command ->
                        Stream.of(command.split(" ", -1)).map(this::parseWord).toList())
                .toList();
    }

    private Word parseWord(String text) {
        if (text.equals("@")) {
            return () -> writeValue(fashionableBytes.getAsInt() * (75 + random.nextInt(50)) / 100);
        }
        if (text.startsWith("@")) {
            int most = Integer.parseInt(text.substring(1));
            return () -> writeValue(1 + random.nextInt(most));
        }
        String[] parts = (text.equals("~") ? text : text.replace('~', ' ')).split("[#$]", -1);
        byte[] start = parts[0].getBytes(US_ASCII);
        if (parts.length == 1) {
            return () -> writeAt(0, start);
        }
        int most = parts[1].isEmpty() ? SHARED_NUMBERS : Integer.parseInt(parts[1]);
        boolean isShared = text.contains("$");
        return () -> {
            int number = 1 + (isShared ? shared % most : random.nextInt(most));
            return writeAt(writeAt(0, start), Integer.toString(number).getBytes(US_ASCII));
        };
    }

    private int writeAt(int offset, byte[] bytes) {
        System.arraycopy(bytes, 0, word, offset, bytes.length);
        return offset + bytes.length;
    }

    private int writeValue(int length) {
        System.arraycopy(noise, random.nextInt(noise.length - length + 1), word, 0, length);
        return length;
    }
}
