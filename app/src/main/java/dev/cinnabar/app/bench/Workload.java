package dev.cinnabar.app.bench;

import java.util.List;
import java.util.stream.Stream;

/** A row of the tables in {@code docs/benchmarks.md}. Its commands are a {@link Template}, and touch only keys with "@". */
record Workload(String name, Data data, int pipeline, String commands) {
    /**
     * Workloads with the same data share one load of it.
     *
     * @param valueBytes the length of the word {@code &value}
     * @param fill runs for each element beforehand, unless it is empty
     */
    record Data(long elements, int valueBytes, String fill) {}

    /** Sixteen bytes, with the prefix. */
    private static final String KEY = "@##########";

    private static final String GET = "GET " + KEY;
    private static final String SET = "SET " + KEY + " &value";

    private static final Data STRINGS = new Data(5_000_000, 32, SET);
    private static final Data PAGES = new Data(10_000, 16_384, SET);
    private static final Data PROFILES = new Data(
            500_000,
            10,
            "HSET @p:# login &value email &value born 19?? town &value tier ? visits ???? zone &value role &value");
    private static final Data TABLE = new Data(2_000_000, 16, "HSET @table column:# &value");
    private static final Data RANKING = new Data(2_000_000, 0, "ZADD @ranking 1?????? entrant:#");

    private static final String LOCK = "if redis.call('exists',KEYS[1])==1 then return redis.call('del',KEYS[1]) end"
            + " redis.call('hincrby',KEYS[1],ARGV[1],1) return redis.call('pexpire',KEYS[1],ARGV[2])";

    private static final String JSON = "local order=cjson.decode(ARGV[1]) order.count=order.count+1"
            + " return redis.call('set',KEYS[1],cjson.encode(order))";
    private static final String LOOP =
            "local squares,sum={},0" + " for n=1,1000 do squares[n]=n*n sum=sum+squares[n]/4 end return sum";

    static final List<Workload> SPEED = List.of(
            new Workload("get-1", STRINGS, 1, GET),
            new Workload("set-1", STRINGS, 1, SET),
            new Workload("get-16", STRINGS, 16, GET),
            new Workload("set-16", STRINGS, 16, SET),
            new Workload("get", STRINGS, 64, GET),
            new Workload("set", STRINGS, 64, SET),
            new Workload("get-set", STRINGS, 64, GET + " ; SET @!!!!!!!!!! &value"),
            new Workload("mget", STRINGS, 16, "MGET " + KEY + " @!!!!!!!!!!".repeat(3)),
            // The last of these, as it leaves deadlines on their keys.
            new Workload("set-ex", STRINGS, 64, SET + " EX 8???"),
            new Workload("incr", unfilled(1_000_000, 0), 64, "INCR " + KEY),
            new Workload("incr-hot", unfilled(1, 0), 64, "INCR @hot"),
            new Workload("large", PAGES, 4, GET + " ; SET @!!!!!!!!!! &value"),
            new Workload("lua-lock", unfilled(100_000, 0), 16, eval(LOCK, "1 @lock:# holder 60000")),
            new Workload(
                    "lua-cjson",
                    unfilled(100_000, 0),
                    16,
                    eval(JSON, "1 @order:# {\"item\":\"lamp\",\"count\":?,\"sizes\":[\"s\",\"m\"],\"price\":9.5}")),
            new Workload("lua-loop", unfilled(1024, 0), 4, eval(LOOP, "1 @unused")),
            new Workload("hget", PROFILES, 64, "HGET @p:# visits"),
            new Workload("hgetall", PROFILES, 64, "HGETALL @p:#"),
            new Workload("hset", TABLE, 64, TABLE.fill),
            new Workload("sismember", new Data(2_000_000, 0, "SADD @crowd person:#"), 64, "SISMEMBER @crowd person:#"),
            new Workload("sinter", new Data(10_000, 0, "SADD @s:#" + " 2??".repeat(100)), 16, "SINTER @s:# @s:!"),
            new Workload("zadd", RANKING, 64, RANKING.fill),
            new Workload("zrank", RANKING, 64, "ZRANK @ranking entrant:#"),
            new Workload("zrange", RANKING, 16, "ZRANGE @ranking 1?????? +inf BYSCORE LIMIT 0 20 WITHSCORES"),
            new Workload("lrange", new Data(10_000, 24, "RPUSH @l:#" + " &value".repeat(200)), 16, "LRANGE @l:# 0 99"),
            new Workload("queue", unfilled(1000, 40), 64, "LPUSH @q:# &value ; RPOP @q:!"),
            new Workload("xadd", unfilled(100, 40), 64, "XADD @x:# MAXLEN &about 10000 * level info text &value"),
            new Workload("pfadd", unfilled(100, 0), 64, "PFADD @h:# guest????????"),
            new Workload(
                    "geosearch",
                    new Data(200_000, 0, "GEOADD @map 2?.????? 4?.????? spot:#"),
                    4,
                    "GEOSEARCH @map FROMLONLAT 2?.??? 4?.??? BYRADIUS 10 km ASC COUNT 10"));

    /** Each of these is measured between its number of elements and twice as many. */
    static final List<Workload> MEMORY = List.of(
            item("string", 3_000_000, 32, SET),
            item("string-ttl", 3_000_000, 32, SET + " EX 8???"),
            item("counter", 3_000_000, 0, "INCRBY @####### 5????"),
            item("small-hash", 2_000_000, 10, "HSET @####### user &value born ?? town &value last 1?????????"),
            item("hash-field", 3_000_000, 16, "HSET @table f######## &value"),
            item("set-member", 3_000_000, 0, "SADD @crowd m########"),
            item("zset-member", 3_000_000, 0, "ZADD @ranking 1?????? m########"));

    /** The patterns of all keys that it may create. */
    Stream<String> keys() {
        return Stream.of(data.fill, commands)
                .filter(text -> !text.isEmpty())
                .flatMap(text -> new Template(text).keys());
    }

    private static Data unfilled(long elements, int valueBytes) {
        return new Data(elements, valueBytes, "");
    }

    private static Workload item(String name, long elements, int valueBytes, String commands) {
        return new Workload(name, new Data(elements, valueBytes, commands), 1, commands);
    }

    private static String eval(String script, String arguments) {
        return "EVAL " + script.replace(' ', '~') + " " + arguments;
    }
}
