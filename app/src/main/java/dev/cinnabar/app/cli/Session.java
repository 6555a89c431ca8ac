package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Reply.Kind;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.config.ByteText;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A conversation with a server. It follows the user's choice of database, login and protocol, so that they hold after a
 * redirection or a reconnection. A command is never sent again after a failure. Only {@link #interrupt} is for other
 * threads.
 */
final class Session implements AutoCloseable {
    private static final Flag RESP2 = new Flag("-2", "Speak RESP2 (the default).");
    private static final Flag RESP3 = new Flag("-3", "Speak RESP3.");
    private static final Flag CLUSTER = new Flag("-c", "Follow a cluster's redirections.");
    private static final Flag NAME = new Flag("--name <name>", "The connection's name.");
    static final List<Flag> FLAGS = List.of(RESP2, RESP3, CLUSTER, NAME);

    private static final int MOST_REDIRECTIONS = 16;
    private static final Duration NOTICE_WAIT = Duration.ofMillis(30);

    private final Streams streams;
    private final Printer printer;
    private final boolean followsRedirections;
    private final @Nullable String clientName;
    private Target target;
    private boolean speaksResp3;

    private volatile @Nullable Connection connection;
    private Subscriptions subscriptions = new Subscriptions();
    private boolean isMonitor;

    /** The target as it will be if the open transaction runs; null outside one. */
    private @Nullable Target afterExec;

    Session(Flags flags, Streams streams, Printer printer) {
        this.streams = streams;
        this.printer = printer;
        target = Target.of(flags);
        Flag protocol = flags.lastOf(List.of(RESP2, RESP3));
        speaksResp3 = protocol == null ? printer.isJson() : protocol == RESP3;
        followsRedirections = flags.has(CLUSTER);
        clientName = flags.text(NAME);
    }

    /** Connects if need be. */
    Connection connection() {
        Connection open = connection;
        if (open == null) {
            open = target.connect();
            if (speaksResp3) {
                open.begin("HELLO", 3);
            }
            if (clientName != null) {
                open.begin("CLIENT", "SETNAME", clientName);
            }
            open.setPatience(Duration.ZERO);
            connection = open;
        }
        return open;
    }

    void moveTo(Address address) {
        close();
        target = target.at(address);
    }

    /** Prints what comes before the reply. Returns null if the server has shut down as it was told to. */
    @Nullable
    Reply execute(Request request, Consumer<String> redirections) {
        ToolException.require(
                !request.name().equals("sync") && !request.name().equals("psync"), "this client cannot be a replica");
        Connection open = connection();
        Reply reply;
        try {
            reply = exchange(open, request);
        } catch (ToolException e) {
            close();
            if (request.name().equals("shutdown")) {
                return null;
            }
            throw e;
        }
        for (int hops = 0; isRedirection(reply); hops++) {
            ToolException.require(hops < MOST_REDIRECTIONS, "the cluster keeps redirecting: " + reply.text());
            follow(reply, redirections);
            reply = exchange(connection(), request);
        }
        track(request, reply);
        return reply;
    }

    boolean isSubscribed() {
        return !subscriptions.isEmpty();
    }

    boolean isMonitor() {
        return isMonitor;
    }

    /** Waits a moment for the server to say something unasked, and tells whether it has. */
    boolean awaitNotice() {
        return connection().awaitInput(NOTICE_WAIT);
    }

    /** Waits for a message or a monitor's line, and prints it with any others that have come. */
    void printNotices() {
        Connection open = connection();
        try {
            do {
                Reply notice = open.receive();
                printNotice(notice, subscriptions.note(notice, false));
            } while (open.hasInput());
        } finally {
            streams.flush();
        }
    }

    String prompt() {
        if (connection == null) {
            return "not connected> ";
        }
        return (target.address().isUnixSocket() ? "redis " : "")
                + target.address()
                + (target.database() == 0 ? "" : "[" + target.database() + "]")
                + (afterExec == null ? "" : "(TX)")
                + (isSubscribed() ? "(subscribed mode)" : "")
                + "> ";
    }

    /** Makes the command under way fail. */
    void interrupt() {
        Connection open = connection;
        if (open != null) {
            open.close();
        }
    }

    /** The next command connects again. */
    @Override
    public void close() {
        interrupt();
        connection = null;
        leaveModes();
    }

    private Reply exchange(Connection open, Request request) {
        open.put(request.words());
        open.flush();
        int confirmations = subscriptions.confirmationsDue(request);
        while (true) {
            Reply reply = open.receive();
            String word = subscriptions.note(reply, confirmations > 0);
            boolean isAnswer =
                    word.isEmpty() ? reply.kind() != Kind.PUSH : word.equals(request.name()) && --confirmations == 0;
            if (isAnswer) {
                return reply;
            }
            printNotice(reply, word);
        }
    }

    private void printNotice(Reply notice, String subscriptionWord) {
        if (notice.kind() == Kind.PUSH && subscriptionWord.isEmpty()) {
            printer.printPush(notice);
        } else {
            printer.print(notice);
        }
    }

    /** Within a transaction none is followed, as the command would run on its own on the other node. */
    private boolean isRedirection(Reply reply) {
        return followsRedirections
                && afterExec == null
                && reply instanceof Reply.Refusal
                && reply.text().matches("(MOVED|ASK) \\d+ \\S*:\\d+");
    }

    private void follow(Reply redirection, Consumer<String> announcements) {
        String[] words = redirection.text().split(" ", -1);
        Address named = Address.parse(words[2]);
        moveTo(target.address().leadingTo(named.host(), named.port()));
        announcements.accept("-> Redirected to slot [" + words[1] + "] located at " + target.address());
        if (words[0].equals("ASK")) {
            connection().call("ASKING");
        }
    }

    private void track(Request request, Reply reply) {
        if (reply instanceof Reply.Refusal && !request.name().equals("exec")) {
            return;
        }
        switch (request.name()) {
            case "select" -> select(request.keyword(1));
            case "auth" -> logIn(request.words().subList(1, request.words().size()));
            case "hello" -> {
                speaksResp3 = reply.kind() == Kind.MAP;
                for (int index = 2; index + 2 < request.words().size(); index++) {
                    if (request.keyword(index).equals("auth")) {
                        logIn(request.words().subList(index + 1, index + 3));
                    }
                }
            }
            case "multi" -> afterExec = target;
            case "exec", "discard" -> {
                target = afterExec != null && reply.kind() == Kind.ARRAY ? target.in(afterExec.database()) : target;
                afterExec = null;
            }
            case "monitor" -> isMonitor = afterExec == null;
            case "reset" -> {
                leaveModes();
                target = target.in(0);
                speaksResp3 = false;
            }
            default -> {}
        }
    }

    private void select(String number) {
        if (!number.matches("\\d{1,9}")) {
            return;
        }
        if (afterExec == null) {
            target = target.in(Integer.parseInt(number));
        } else {
            afterExec = afterExec.in(Integer.parseInt(number));
        }
    }

    private void logIn(List<Slice> words) {
        if (!words.isEmpty()) {
            String user = words.size() > 1 ? ByteText.decode(words.getFirst().toString()) : null;
            target = target.as(new Login(user, ByteText.decode(words.getLast().toString())));
        }
    }

    private void leaveModes() {
        subscriptions = new Subscriptions();
        isMonitor = false;
        afterExec = null;
    }
}
