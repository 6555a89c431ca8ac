package dev.cinnabar.app.proxy.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Input;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client's subscriptions. Each is made on every shard, by links of the client's own, so it hears what is published
 * anywhere, also by scripts and as keyspace events. Servers that spread messages themselves need it only on one. The proxy
 * keeps the list and words the confirmations, and so can subscribe again on a server that joins or returns.
 */
final class Subscriber {
    private static final long RECONNECT_NANOS = SECONDS.toNanos(1);
    private static final int MOST_HELD_BYTES = 32 << 20;
    private static final long BYTES_FOR_EACH_TOPIC = 128;
    private static final List<byte[]> MESSAGE_STARTS = Stream.of(
                    "3\r\n$7\r\nmessage", "4\r\n$8\r\npmessage", "3\r\n$8\r\nsmessage")
            .map(Requests::raw)
            .toList();

    private enum Kind {
        CHANNEL(""),
        PATTERN("p"),
        SHARD_CHANNEL("s");

        private final String prefix;

        Kind(String prefix) {
            this.prefix = prefix;
        }

        String command(boolean on) {
            return prefix + (on ? "subscribe" : "unsubscribe");
        }
    }

    private record Topic(Kind kind, String name) {}

    /** The servers' answers to one command of the client's. */
    private static final class Round {
        int open = 1;
        boolean confirmed;
        byte @Nullable [] refusal;
        byte @Nullable [] failure;
        Runnable whenDone = () -> {};

        void note(Request answered) {
            byte[] reply =
                    Arrays.copyOf(answered.reply().array(), answered.reply().size());
            if (answered.failure() != null) {
                failure = reply;
            } else if (Resp.isError(answered.reply())) {
                refusal = reply;
            } else {
                confirmed = true;
            }
            close();
        }

        void close() {
            if (--open == 0) {
                whenDone.run();
            }
        }

        /** A server that is down does not spoil a subscription that others have taken. */
        byte @Nullable [] error() {
            return refusal != null || confirmed ? refusal : failure;
        }
    }

    private final Client client;
    private final Set<Topic> topics = new LinkedHashSet<>();
    private final Map<Backend, Feed> feeds = new HashMap<>();
    private @Nullable Buffer messages;
    private int shardChannels;

    /** While a subscription is unconfirmed, its messages must not get ahead of that. */
    private boolean holding;

    private @Nullable Router followedRouter;
    private List<Backend> followedPrimaries = List.of();
    private boolean lostAny;
    private long lostAtNanos;

    Subscriber(Client client) {
        this.client = client;
    }

    static void admit(Command command, Handling handling) {
        if (handling != Handling.SUBSCRIPTION
                && !List.of("ping", "quit", "reset").contains(command.name())) {
            throw new CommandException("ERR Can't execute '" + command.name()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context");
        }
    }

    boolean restrictsCommands() {
        return !topics.isEmpty() && client.dialect() == RedisProtocol.RESP2;
    }

    long heldBytes() {
        return (messages == null ? 0 : messages.size())
                + topics.stream()
                        .mapToLong(topic -> BYTES_FOR_EACH_TOPIC + topic.name.length())
                        .sum();
    }

    void run(Command command, Arguments args) {
        boolean on = !command.name().contains("unsubscribe");
        Kind kind = Stream.of(Kind.values())
                .filter(each -> each.command(on).equals(command.name()))
                .findFirst()
                .orElseThrow();
        List<Topic> named = args.count() == 1
                ? topics.stream().filter(topic -> topic.kind == kind).toList()
                : IntStream.range(1, args.count())
                        .mapToObj(index -> new Topic(kind, args.get(index).toString()))
                        .toList();
        Request request = client.newRequest();
        List<Topic> changed = new ArrayList<>();
        for (Topic topic : named) {
            if (set(topic, on)) {
                changed.add(topic);
            }
            confirm(request.reply(), kind, on, topic.name);
        }
        if (named.isEmpty()) {
            confirm(request.reply(), kind, on, null);
        }
        holding = on;
        Round round = new Round();
        round.whenDone = () -> finish(request, on ? round.error() : null, changed);
        synchronize(changed, round);
    }

    void inspect() {
        if (topics.isEmpty() && feeds.isEmpty()) {
            return;
        }
        Router router = client.lane().router();
        if (!router.equals(followedRouter)
                || !router.primaries().equals(followedPrimaries)
                || (lostAny && System.nanoTime() - lostAtNanos > RECONNECT_NANOS)) {
            followRouter();
        }
    }

    void reset() {
        topics.clear();
        shardChannels = 0;
        List.copyOf(feeds.values()).forEach(Feed::close);
    }

    private boolean set(Topic topic, boolean on) {
        boolean changed = on ? topics.add(topic) : topics.remove(topic);
        if (changed && topic.kind == Kind.SHARD_CHANNEL) {
            shardChannels += on ? 1 : -1;
        }
        return changed;
    }

    private void confirm(Buffer reply, Kind kind, boolean on, @Nullable String name) {
        boolean resp3 = client.dialect() == RedisProtocol.RESP3;
        Resp.bulk(Resp.header(reply, pushMarker(), 3), Slice.of(kind.command(on)));
        if (name == null) {
            reply.add(resp3 ? "_" : "$-1").endLine();
        } else {
            Resp.bulk(reply, Slice.of(name));
        }
        Resp.header(reply, ':', kind == Kind.SHARD_CHANNEL ? shardChannels : topics.size() - shardChannels);
    }

    /** It is all that differs between the protocols, so a feed outlasts a change of the client's. */
    private char pushMarker() {
        return client.dialect() == RedisProtocol.RESP3 ? '>' : '*';
    }

    private void finish(Request request, byte @Nullable [] error, List<Topic> changed) {
        if (error != null) {
            request.reply().clear().add(error);
            changed.forEach(topic -> set(topic, false));
            synchronize(changed, new Round());
        }
        request.finish();
        holding = false;
        passOnMessages();
    }

    private void followRouter() {
        followedRouter = client.lane().router();
        followedPrimaries = followedRouter.primaries();
        lostAny = false;
        for (Feed feed : List.copyOf(feeds.values())) {
            if (!followedPrimaries.contains(feed.link.backend())) {
                feed.close();
            }
        }
        synchronize(List.copyOf(topics), new Round());
    }

    /** Makes each server agree with the list about these topics. */
    private void synchronize(List<Topic> some, Round round) {
        Router router = client.lane().router();
        for (Backend backend : router.primaries()) {
            for (Topic topic : some) {
                boolean wanted = topics.contains(topic) && carries(router, backend, topic);
                Feed feed = wanted ? feeds.computeIfAbsent(backend, Feed::new) : feeds.get(backend);
                if (feed != null) {
                    feed.set(topic, wanted, round);
                }
            }
        }
        round.close();
    }

    private static boolean carries(Router router, Backend backend, Topic topic) {
        if (!router.spreadsMessages()) {
            return true;
        }
        return backend.equals(
                topic.kind == Kind.SHARD_CHANNEL
                        ? router.backendOf(router.shardOf(Slice.of(topic.name)))
                        : router.primaries().getFirst());
    }

    /** For a reply without its marker. */
    private static boolean isMessage(byte[] bytes, int from, int to) {
        for (int i = 0; i < MESSAGE_STARTS.size(); i++) {
            byte[] start = MESSAGE_STARTS.get(i);
            if (Arrays.equals(bytes, from, Math.min(from + start.length, to), start, 0, start.length)) {
                return true;
            }
        }
        return false;
    }

    private void passOnMessages() {
        if (messages == null || messages.size() == 0) {
            return;
        }
        if (!holding) {
            client.push(messages);
            messages.clear();
        } else if (messages.size() > MOST_HELD_BYTES) {
            client.drop("its messages have piled up while a server has not confirmed a subscription");
        }
    }

    /** The link to one server, and what is subscribed to there. */
    private final class Feed implements Link.Listener {
        private final Link link;
        private final Set<Topic> subscribed = new HashSet<>();

        Feed(Backend backend) {
            link = client.newLink(backend);
            link.listen(this);
        }

        void set(Topic topic, boolean on, Round round) {
            if (on ? subscribed.add(topic) : subscribed.remove(topic)) {
                round.open++;
                link.call(Requests.of(topic.kind.command(on), topic.name), answered -> {
                    if (Resp.isError(answered.reply()) && subscribed.remove(topic)) {
                        tryAgainLater();
                    }
                    round.note(answered);
                });
            }
        }

        void close() {
            feeds.remove(link.backend(), this);
            link.close();
        }

        @Override
        public boolean takes(Input input, int from, int to) {
            if (!isMessage(input.array(), from + 1, to)) {
                return false;
            }
            messages = messages == null ? new Buffer(client.lane().arrays()) : messages;
            input.copy(from + 1, to - from - 1, messages.add(pushMarker()));
            passOnMessages();
            return true;
        }

        @Override
        public void lost() {
            if (feeds.remove(link.backend(), this)) {
                tryAgainLater();
            }
        }

        private void tryAgainLater() {
            lostAny = true;
            lostAtNanos = System.nanoTime();
        }
    }
}
