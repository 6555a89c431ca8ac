package dev.cinnabar.recipes;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cinnabar.Cinnabar;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.UnifiedJedis;

/** Uses each recipe once, on an embedded server, and prints what happens. */
public final class Tour {
    private Tour() {}

    public static void main(String[] args) throws InterruptedException {
        run(System.out::println);
    }

    static void run(Consumer<String> out) throws InterruptedException {
        try (Cinnabar server = Cinnabar.embedded().start();
                RedisClient redis = RedisClient.create("127.0.0.1", server.port());
                RedisClient near = TwoLevelCache.connect(new HostAndPort("127.0.0.1", server.port()), 10_000)) {
            lock(redis, out);
            queues(redis, out);
            limits(redis, out);
            counts(redis, out);
            caches(redis, near, out);
        }
    }

    private static void lock(UnifiedJedis redis, Consumer<String> out) {
        LeaseLock lock = new LeaseLock(redis, "invoices", ofSeconds(30));
        LeaseLock.Lease lease = lock.tryAcquire().orElseThrow();
        try {
            new Fence().pass(lease.token(), () -> out.accept("lock: working with token " + lease.token()));
            out.accept("lock: a rival gets " + lock.tryAcquire() + ", and renewing gives " + lock.renew(lease));
        } finally {
            lock.release(lease);
        }
    }

    private static void queues(UnifiedJedis redis, Consumer<String> out) {
        ReliableQueue mail = new ReliableQueue(redis, "mail", "worker-1", ofMinutes(1));
        mail.add("welcome Ada");
        ReliableQueue.Job job = mail.poll().orElseThrow();
        out.accept("reliable queue: " + job.payload());
        mail.finish(job);

        DelayQueue reminders = new DelayQueue(redis, "reminders");
        reminders.add("tomorrow", ofDays(1));
        reminders.add("now", Duration.ZERO);
        out.accept("delay queue: " + reminders.poll() + ", then " + reminders.poll());

        PriorityQueue tickets = new PriorityQueue(redis, "tickets");
        tickets.add("typo", 1);
        tickets.add("outage", 9);
        out.accept("priority queue: " + tickets.poll() + ", then " + tickets.poll());
    }

    private static void limits(UnifiedJedis redis, Consumer<String> out) {
        SlidingWindow logins = new SlidingWindow(redis, 2, ofMinutes(1));
        out.accept("sliding window: "
                + Stream.generate(() -> logins.allows("logins:ada")).limit(4).toList());

        TokenBucket exports = new TokenBucket(redis, 3, ofMinutes(1));
        out.accept("token bucket: "
                + Stream.generate(() -> exports.allows("exports:ada")).limit(4).toList());
    }

    private static void counts(UnifiedJedis redis, Consumer<String> out) {
        Leaderboard board = new Leaderboard(redis, "scores");
        board.submit("ada", 90);
        board.submit("bob", 70);
        out.accept("leaderboard: " + board.top(10) + ", and bob's place is " + board.place("bob"));

        Visitors visitors = new Visitors(redis, "shop");
        LocalDate day = LocalDate.of(2030, 1, 1);
        visitors.saw(day, "ada", "bob");
        visitors.saw(day.plusDays(1), "ada", "cy");
        out.accept("visitors: " + visitors.between(day, day.plusDays(6)) + " in the week");
    }

    private static void caches(UnifiedJedis redis, RedisClient near, Consumer<String> out) throws InterruptedException {
        CacheAside products = new CacheAside(redis, "products", ofHours(1), id -> {
            out.accept("cache-aside: the database is asked for " + id);
            return Optional.of("teapot");
        });
        products.learn(List.of("7"));
        out.accept("cache-aside: " + List.of(products.get("7"), products.get("7"), products.get("404")));

        redis.set("motto", "festina lente");
        near.get("motto");
        out.accept("two-level cache: " + near.get("motto") + ", local hits: "
                + near.getCache().getStats().getHitCount());
    }
}
