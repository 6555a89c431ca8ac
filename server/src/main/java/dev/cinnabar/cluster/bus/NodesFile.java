package dev.cinnabar.cluster.bus;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.RandomIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of {@code nodes.conf} and of CLUSTER NODES, with a line for each member:
 *
 * <pre>id ip:port@bus[,hostname[,name=value]...] flags primary ping pong epoch link [slots]... [[slot->-id]]...</pre>
 */
public final class NodesFile {
    private static final Pattern ADDRESS = Pattern.compile("(.*):(\\d{1,5})(?:@(\\d{1,5}))?");
    private static final Pattern OPEN_SLOT = Pattern.compile("\\[(\\d{1,5})-([<>])-(\\w+)]");
    private static final Pattern SLOTS = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");
    private static final int FIRST_SLOT_FIELD = 8;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private record Line(int number, List<String> fields) {
        boolean isMember() {
            return !fields.get(0).equalsIgnoreCase("vars");
        }

        List<String> flags() {
            return Arrays.asList(fields.get(2).toLowerCase(Locale.ROOT).split(",", -1));
        }

        void require(boolean holds, String complaint) {
            if (!holds) {
                throw new IllegalArgumentException("line " + number + ": " + complaint);
            }
        }

        long number(String text) {
            require(text.matches("\\d{1,18}"), "'" + text + "' is not a number");
            return Long.parseLong(text);
        }

        int slot(String text) {
            require(number(text) < SlotSet.SLOTS, "there is no slot " + text);
            return (int) number(text);
        }

        int port(String text) {
            require(number(text) <= Character.MAX_VALUE, "there is no port " + text);
            return (int) number(text);
        }

        Member known(String id, Topology topology) {
            Member member = topology.find(id);
            require(member != null, "node " + id + " has no line of its own");
            return requireNonNull(member);
        }
    }

    private NodesFile() {}

    /** The port in each address is the one that nodes use between them. */
    public static String write(Topology topology, boolean tls) {
        StringBuilder text = new StringBuilder();
        for (Member member : topology.members()) {
            if (!member.inHandshake) {
                String extras = (tls ? ",tcp-port=" : ",tls-port=") + member.contact.port(!tls)
                        + (member.humanName.isEmpty() ? "" : ",nodename=" + member.humanName)
                        + ",shard-id=" + member.shardId;
                text.append(line(topology, member, tls, "," + member.hostname + extras))
                        .append('\n');
            }
        }
        return text + "vars currentEpoch " + topology.currentEpoch + " lastVoteEpoch " + topology.lastVoteEpoch + "\n";
    }

    /** A line of CLUSTER NODES, with the port that suits the asking client. */
    public static String describe(Topology topology, Member member, boolean tls) {
        return line(topology, member, tls, member.hostname.isEmpty() ? "" : "," + member.hostname);
    }

    private static String line(Topology topology, Member member, boolean tls, String afterAddress) {
        boolean me = topology.isMe(member);
        Contact contact = member.contact;
        StringJoiner line = new StringJoiner(" ")
                .add(member.id)
                .add(contact.ip() + ":" + contact.port(tls) + "@" + contact.busPort() + afterAddress)
                .add(flags(member, me))
                .add(member.primary == null ? "-" : member.primary.id)
                .add(member.pingSentAt + " " + member.pongReceivedAt + " " + member.epoch())
                .add(me || (member.outbound != null && member.outbound.isConnected()) ? "connected" : "disconnected");
        if (!member.slots.isEmpty()) {
            line.add(member.slots.toString());
        }
        if (me) {
            topology.migratingTo.forEach((slot, target) -> line.add("[" + slot + "->-" + target.id + "]"));
            topology.importingFrom.forEach((slot, source) -> line.add("[" + slot + "-<-" + source.id + "]"));
        }
        return line.toString();
    }

    private static String flags(Member member, boolean me) {
        if (member.inHandshake) {
            return "handshake";
        }
        String health = switch (member.health) {
            case WELL -> "";
            case SUSPECTED -> ",fail?";
            case FAILED -> ",fail";
        };
        return (me ? "myself," : "")
                + (member.isReplica ? "slave" : "master")
                + health
                + (me || member.hasAddress() ? "" : ",noaddr")
                + (member.refusesFailover ? ",nofailover" : "");
    }

    /** Throws an IllegalArgumentException that names the line and what is wrong with it. */
    public static Topology read(String text, boolean tls, RandomGenerator random) {
        List<Line> lines = split(text);
        List<Line> mine = lines.stream()
                .filter(line -> line.isMember() && line.flags().contains("myself"))
                .toList();
        if (mine.size() != 1) {
            throw new IllegalArgumentException("exactly one line must have the flag 'myself'");
        }
        Topology topology = new Topology(member(mine.getFirst(), tls, random));
        for (Line line : lines) {
            if (line.isMember() && !mine.contains(line)) {
                line.require(topology.find(line.fields.get(0)) == null, "the node has a line already");
                topology.add(member(line, tls, random));
            }
        }
        for (Line line : lines) {
            if (line.isMember()) {
                readRole(line, topology);
            } else {
                readVariables(line, topology);
            }
        }
        return topology;
    }

    private static List<Line> split(String text) {
        List<Line> lines = new ArrayList<>();
        int number = 0;
        for (String content : text.replace(BYTE_ORDER_MARK, "").lines().toList()) {
            Line line = new Line(++number, List.of(content.strip().split("\\s+", -1)));
            if (!content.isBlank()) {
                line.require(!line.isMember() || line.fields.size() >= FIRST_SLOT_FIELD, "too few fields");
                lines.add(line);
            }
        }
        return lines;
    }

    private static Member member(Line line, boolean tls, RandomGenerator random) {
        String[] parts = line.fields.get(1).split(",", -1);
        Map<String, String> extras = new HashMap<>();
        for (int i = 2; i < parts.length; i++) {
            String[] pair = parts[i].split("=", 2);
            line.require(pair.length == 2, "'" + parts[i] + "' has no value");
            extras.put(pair[0], pair[1]);
        }
        String shardId = extras.getOrDefault("shard-id", RandomIds.next(random));
        line.require(
                Member.isValidId(line.fields.get(0)) && Member.isValidId(shardId),
                "an ID must be 40 letters or digits");
        Member member = new Member(line.fields.get(0), shardId, contact(line, parts[0], extras, tls));
        member.hostname = parts.length > 1 ? parts[1] : "";
        member.humanName = extras.getOrDefault("nodename", "");
        member.refusesFailover = line.flags().contains("nofailover");
        member.health = line.flags().contains("fail") ? Member.Health.FAILED : Member.Health.WELL;
        member.configEpoch = line.flags().contains("slave") ? 0 : line.number(line.fields.get(6));
        return member;
    }

    /** The port in the address is whichever of the two the extras do not name. */
    private static Contact contact(Line line, String address, Map<String, String> extras, boolean tls) {
        Matcher parts = ADDRESS.matcher(address);
        line.require(parts.matches(), "'" + address + "' is not of the form ip:port@bus-port");
        int port = line.port(parts.group(2));
        int busPort = parts.group(3) == null ? port + BusOptions.BUS_PORT_OFFSET : line.port(parts.group(3));
        boolean isTls = extras.containsKey("tcp-port") || (tls && !extras.containsKey("tls-port"));
        int otherPort = line.port(extras.getOrDefault(isTls ? "tcp-port" : "tls-port", "0"));
        return Contact.of(parts.group(1), port, otherPort, busPort, isTls);
    }

    private static void readRole(Line line, Topology topology) {
        Member member = line.known(line.fields.get(0), topology);
        topology.learnOfEpoch(member.configEpoch);
        if (line.flags().contains("slave")) {
            line.require(line.fields.size() == FIRST_SLOT_FIELD, "a replica cannot have slots");
            line.require(!line.fields.get(3).equals(member.id), "a node cannot be its own replica");
            topology.makeReplica(member, topology.find(line.fields.get(3)));
        }
        for (int i = FIRST_SLOT_FIELD; i < line.fields.size(); i++) {
            Matcher open = OPEN_SLOT.matcher(line.fields.get(i));
            Matcher owned = SLOTS.matcher(line.fields.get(i));
            if (open.matches()) {
                (open.group(2).equals(">") ? topology.migratingTo : topology.importingFrom)
                        .put(line.slot(open.group(1)), line.known(open.group(3), topology));
            } else {
                line.require(owned.matches(), "'" + line.fields.get(i) + "' is not a slot or a range of slots");
                int first = line.slot(owned.group(1));
                int last = owned.group(2) == null ? first : line.slot(owned.group(2));
                line.require(first <= last, "the range " + line.fields.get(i) + " is backwards");
                topology.assign(SlotSet.range(first, last), member);
            }
        }
    }

    private static void readVariables(Line line, Topology topology) {
        line.require(line.fields.size() % 2 == 1, "a variable has no value");
        for (int i = 1; i < line.fields.size(); i += 2) {
            if (line.fields.get(i).equalsIgnoreCase("currentEpoch")) {
                topology.learnOfEpoch(line.number(line.fields.get(i + 1)));
            } else if (line.fields.get(i).equalsIgnoreCase("lastVoteEpoch")) {
                topology.lastVoteEpoch = line.number(line.fields.get(i + 1));
            }
        }
    }
}
