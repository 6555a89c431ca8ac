package dev.cinnabar.app.proxy.redis;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Input;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Session;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.UsedKeys;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ProtocolException;
import dev.cinnabar.resp.RequestParser;
import java.util.ArrayList;
import java.util.List;

/** Parses one client's requests, and hands each to the part of the proxy that its command needs. */
final class RedisSession implements Session {
    private static final int LONGEST_ARGUMENT = 512 << 20;

    private final RedisProtocol protocol;
    private final Client client;
    private final RequestParser parser = new RequestParser();
    private final Arguments args = new Arguments();
    private final Slice wire = new Slice();
    private final Forwarding forwarding;
    private final Transaction transaction;
    private final Blocked blocked;
    private final Subscriber subscriber;
    private final LocalCommands local;

    RedisSession(RedisProtocol protocol, Client client, long id) {
        this.protocol = protocol;
        this.client = client;
        forwarding = new Forwarding(protocol, client);
        transaction = new Transaction(client, forwarding);
        blocked = new Blocked(client, forwarding);
        subscriber = new Subscriber(client);
        local = new LocalCommands(client, id, transaction, subscriber);
    }

    @Override
    public int serve(byte[] bytes, int from, int to) {
        int end;
        try {
            parser.setLimits(LONGEST_ARGUMENT, local.isLoggedIn());
            end = parser.parse(bytes, from, to, args);
        } catch (ProtocolException e) {
            refuse("ERR " + e.getMessage());
            client.leave();
            return to;
        }
        if (end == RequestParser.INCOMPLETE) {
            return INCOMPLETE;
        }
        wire.wrap(bytes, from, end - from);
        if (client.input().hasGaps(from) && !passesUnread()) {
            client.input().fillGaps();
        }
        try {
            return args.count() == 0 || run() ? end : WHEN_IDLE;
        } catch (CommandException e) {
            transaction.spoil();
            refuse(e.text());
            return end;
        }
    }

    @Override
    public void forgetInput() {
        args.release();
        wire.clear();
    }

    @Override
    public long neededBytes() {
        return parser.neededBytes();
    }

    @Override
    public long heldBytes() {
        return transaction.heldBytes() + subscriber.heldBytes() + local.heldBytes();
    }

    @Override
    public List<Slice> keysOf(Request request) {
        List<Slice> keys = new ArrayList<>(transaction.watchedKeysOf(request));
        for (Arguments words : parse(request.bytes())) {
            keys.addAll(CommonShard.copyKeys(commandOf(words), words));
        }
        return keys;
    }

    @Override
    public boolean runsScript(Request request) {
        return parse(request.bytes()).stream()
                .map(words -> commandOf(words).name())
                .anyMatch(name -> name.startsWith("eval") || name.startsWith("fcall"));
    }

    @Override
    public void reroute(Request request) {
        Arguments first = parse(request.bytes()).getFirst();
        Command command = commandOf(first);
        Handling handling = protocol.handlingOf(command);
        int shard = handling == Handling.PUBLISH ? shardOfChannel(first) : forwarding.shardOf(keysOf(request));
        if (handling == Handling.BROADCAST || handling == Handling.SCAN) {
            request.fail("the pool's servers have changed; try again");
        } else if (handling == Handling.SPLIT && shard == CommonShard.SEVERAL) {
            forwarding.split(request, command, first);
        } else if (request.path() == Request.Path.BLOCKING) {
            blocked.send(request, keysOf(request));
        } else {
            forwarding.send(request, shard);
        }
    }

    @Override
    public boolean takesBack(Request request) {
        return blocked.takesBack(request);
    }

    @Override
    public void dedicated(Link link) {
        blocked.identify(link);
    }

    @Override
    public void inspect() {
        blocked.inspect();
        subscriber.inspect();
    }

    @Override
    public void closed() {
        subscriber.reset();
    }

    /** Whether the request's long words only have to reach a server, so that nothing here looks at them. */
    private boolean passesUnread() {
        Command command = protocol.commands().find(args);
        if (command == null
                || !command.accepts(args.count())
                || transaction.isOpen()
                || !Resp.isWellFormed(wire, args)) {
            return false;
        }
        return switch (protocol.handlingOf(command)) {
            case KEYED, SPLIT -> command.usedKeys().firstFailing(args, (key, _) -> isShort(key)) == UsedKeys.ALL_PASS;
            case PUBLISH -> isShort(args.get(1));
            default -> false;
        };
    }

    private static boolean isShort(Slice word) {
        return word.length() < Input.SHORTEST_GAP;
    }

    /** Returns false if the request must wait until the client is idle. */
    private boolean run() {
        Command command = admit();
        Handling handling = protocol.handlingOf(command);
        if (transaction.isOpen() && !command.isUnqueued()) {
            transaction.queue(command, handling, args);
            return true;
        }
        if (handling == Handling.KEYED) {
            forwarding.send(copyOf(command), forwarding.shardOf(command, args));
            return true;
        }
        boolean alone = runsAlone(command, handling);
        if (alone && !client.isIdle()) {
            return false;
        }
        run(command, handling, alone);
        if (alone) {
            client.waitUntilIdle();
        }
        return true;
    }

    private void run(Command command, Handling handling, boolean alone) {
        switch (handling) {
            case KEYED, BLOCKING, ANYWHERE -> {
                if (alone) {
                    blocked.send(copyOf(command), CommonShard.copyKeys(command, args));
                } else {
                    forwarding.send(copyOf(command), forwarding.shardOf(command, args));
                }
            }
            case SPLIT -> split(command);
            case BROADCAST -> {
                Request whole = client.newRequest().by(alone ? Request.Path.DEDICATED : Request.Path.SHARED);
                forwarding.broadcast(whole, command, args);
            }
            case PUBLISH -> forwarding.send(copyOf(command), shardOfChannel(args));
            case SCAN -> new PoolScan(client.lane().router()).step(client, args);
            case SUBSCRIPTION -> subscriber.run(command, args);
            case TRANSACTION -> transaction.run(command, args);
            case LOCAL -> local.run(command, args);
            case REFUSED ->
                throw new CommandException("ERR '" + command.name()
                        + "' is not available through the proxy; send it to a server directly");
        }
    }

    private Command admit() {
        Command command = protocol.commands().find(args);
        if (command == null) {
            if (args.is(0, "POST") || args.is(0, "HOST:")) { // A web page can make a browser send commands after these.
                client.drop("it speaks HTTP");
            }
            throw new CommandException(protocol.commands().unknownError(args));
        }
        if (!command.accepts(args.count())) {
            throw command.name().equals("exec")
                    ? transaction.abortForArity()
                    : CommandException.wrongArity(command.name());
        }
        if (!local.isLoggedIn() && !command.has(CommandFlag.NO_AUTH)) {
            throw new CommandException("NOAUTH Authentication required.");
        }
        if (subscriber.restrictsCommands()) {
            Subscriber.admit(command, protocol.handlingOf(command));
        }
        return command;
    }

    /** What goes by another link than the client's other requests could overtake them, or be overtaken. */
    private boolean runsAlone(Command command, Handling handling) {
        return switch (handling) {
            case BLOCKING -> Blocked.mayBlock(command, args);
            case BROADCAST -> Merges.needsOnlyOne(command); // A shared link may be stuck behind the script to kill.
            case SUBSCRIPTION -> true;
            case TRANSACTION -> transaction.runsAlone(command);
            case LOCAL -> LocalCommands.mayChangeProtocol(command);
            default -> false;
        };
    }

    private void split(Command command) {
        if ((args.count() - 1) % Forwarding.wordsForEachKey(command) != 0) {
            throw CommandException.wrongArity(command.name());
        }
        int shard = forwarding.shardOf(command, args);
        if (shard != CommonShard.SEVERAL) {
            forwarding.send(copyOf(command), shard);
        } else if (Resp.isWellFormed(wire, args)) {
            forwarding.split(newRequest(command), command, args);
        } else {
            Request rewritten = copyOf(command);
            forwarding.split(rewritten, command, parse(rewritten.bytes()).getFirst());
        }
    }

    private int shardOfChannel(Arguments words) {
        return client.lane().router().shardOf(words.get(1));
    }

    /** A replica could give a value from before the watch, and EXEC would then overwrite a newer one. */
    private Request newRequest(Command command) {
        return client.newRequest().readOnly(protocol.suitsReplicas(command) && !transaction.isWatching());
    }

    private Request copyOf(Command command) {
        Request request = newRequest(command);
        if (Resp.isWellFormed(wire, args)) {
            client.input().copy(wire.offset(), wire.length(), request.bytes());
        } else {
            Resp.request(request.bytes(), args);
        }
        return request;
    }

    private void refuse(String error) {
        Request request = client.newRequest();
        Resp.error(request.reply(), error);
        request.finish();
    }

    private Command commandOf(Arguments admitted) {
        return requireNonNull(protocol.commands().find(admitted));
    }

    private static List<Arguments> parse(Buffer written) {
        RequestParser parser = new RequestParser();
        parser.setLimits(LONGEST_ARGUMENT, true);
        List<Arguments> requests = new ArrayList<>();
        try {
            for (int at = 0; at < written.size(); ) {
                requests.add(new Arguments());
                at = parser.parse(written.array(), at, written.size(), requests.getLast());
            }
        } catch (ProtocolException e) {
            throw new IllegalStateException("the proxy wrote these requests itself", e);
        }
        return requests;
    }
}
