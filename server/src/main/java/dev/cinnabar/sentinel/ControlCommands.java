package dev.cinnabar.sentinel;

import static dev.cinnabar.resp.CommandException.require;
import static dev.cinnabar.sentinel.SentinelCatalog.add;
import static dev.cinnabar.sentinel.SentinelCatalog.group;
import static dev.cinnabar.sentinel.SentinelCatalog.saveAndReply;
import static dev.cinnabar.sentinel.SentinelCatalog.word;

import dev.cinnabar.bytes.Glob;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Family;
import dev.cinnabar.net.Address;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.sentinel.Sentinel.CrashPoint;
import java.util.Arrays;
import java.util.List;

/** The subcommands of SENTINEL that add and remove groups, ask for votes, and start failovers. */
final class ControlCommands {
    private static final String BAD_HOST = "ERR Invalid IP address or hostname specified";

    private ControlCommands() {}

    static void declare(Family<Sentinel> family) {
        add(family, "monitor", 6, ControlCommands::monitor)
                .syntax("name ip port:int quorum:int")
                .summary("Starts to watch a primary, as a new group.");
        add(family, "remove", 3, ControlCommands::remove).syntax("master-name").summary("Stops watching a group.");
        add(family, "reset", 3, ControlCommands::reset)
                .syntax("pattern:pattern")
                .summary("Forgets the replicas, sentinels and failovers of the groups whose names match.");
        add(family, "failover", 3, ControlCommands::failover)
                .syntax("master-name")
                .summary("Promotes a replica without a vote. If the primary is up, no write is lost.");
        add(family, "is-master-down-by-addr", 6, ControlCommands::answer)
                .syntax("ip port:int current-epoch:int runid")
                .summary(
                        "Tells another sentinel whether a primary seems down, and gives it a vote if it asks for one.");
        add(family, "flushconfig", 2, (sentinel, call) -> saveAndReply(sentinel, call.reply()))
                .summary("Writes the configuration file.");
        add(family, "simulate-failure", -3, ControlCommands::simulateFailure)
                .since("3.2.0")
                .syntax("<CRASH-AFTER-ELECTION | CRASH-AFTER-PROMOTION | HELP>...")
                .summary("Makes the sentinel stop at a point of its next failover.");
    }

    private static void monitor(Sentinel sentinel, Call call) {
        long quorum = call.args().integer(5, Long.MIN_VALUE, Integer.MAX_VALUE, "ERR Invalid quorum");
        long port = call.args().integer(4, "ERR Invalid port");
        String name = word(call, 2);
        String host = word(call, 3);
        require(quorum > 0, "ERR Quorum must be 1 or greater.");
        require(!Option.hasControlCharacters(name), "ERR Master name must not contain control characters");
        require(sentinel.names.allows(host), BAD_HOST);
        require(Names.isPort(port), "ERR Invalid port number.");
        Address address = new Address(host, (int) port);
        if (Names.isLiteral(host)) {
            monitor(sentinel, name, address, quorum, call.reply());
            return;
        }
        var link = call.client().link();
        ReplyWriter late = call.workspace().newReplyWriter();
        link.suspend();
        sentinel.environment.dialer().resolve(host, ip -> {
            sentinel.clock.read();
            if (ip.isEmpty()) {
                late.error(BAD_HOST);
            } else {
                sentinel.names.learn(host, ip);
                monitor(sentinel, name, address, quorum, late);
            }
            link.resume(late.take());
        });
    }

    private static void monitor(Sentinel sentinel, String name, Address address, long quorum, ReplyWriter reply) {
        if (sentinel.group(name) == null) {
            sentinel.monitor(name, address, quorum).announce();
            saveAndReply(sentinel, reply);
        } else {
            reply.error("ERR Duplicate master name.");
        }
    }

    private static void remove(Sentinel sentinel, Call call) {
        sentinel.remove(group(sentinel, call));
        saveAndReply(sentinel, call.reply());
    }

    private static void reset(Sentinel sentinel, Call call) {
        List<Group> matching = sentinel.groups().stream()
                .filter(group -> Glob.matches(call.args().get(2), Slice.of(group.name), false))
                .toList();
        matching.forEach(Group::reset);
        sentinel.save();
        call.reply().integer(matching.size());
    }

    private static void failover(Sentinel sentinel, Call call) {
        Group group = group(sentinel, call);
        require(group.failover() == null, "INPROG Failover already in progress");
        require(Successors.forRequest(group) != null, "NOGOODSLAVE No suitable replica to promote");
        require(group.startFailover(true), SentinelCatalog.NOT_SAVED);
        call.reply().ok();
        group.advance();
    }

    private static void answer(Sentinel sentinel, Call call) {
        Arguments args = call.args();
        long port = args.integer(3);
        Vote wanted = new Vote(word(call, 5), args.integer(4));
        String host = word(call, 2);
        Sentinel.Opinion opinion = Names.isPort(port) && sentinel.names.allows(host)
                ? sentinel.answer(new Address(host, (int) port), wanted)
                : Sentinel.Opinion.NONE;
        call.reply().array(3);
        call.reply().integer(opinion.down() ? 1 : 0);
        call.reply().bulk(opinion.vote().leader());
        call.reply().integer(opinion.vote().epoch());
    }

    private static void simulateFailure(Sentinel sentinel, Call call) {
        sentinel.crashPoints.clear();
        for (int index = 2; index < call.args().count(); index++) {
            String word = word(call, index);
            if (word.equalsIgnoreCase("help")) {
                call.reply().array(CrashPoint.values().length);
                Arrays.stream(CrashPoint.values()).forEach(point -> call.reply().bulk(point.word));
                return;
            }
            sentinel.crashPoints.add(Arrays.stream(CrashPoint.values())
                    .filter(point -> point.word.equalsIgnoreCase(word))
                    .findAny()
                    .orElseThrow(() -> new CommandException("ERR Unknown failure simulation specified")));
        }
        call.reply().ok();
    }
}
