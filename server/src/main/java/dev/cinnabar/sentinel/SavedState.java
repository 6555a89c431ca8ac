package dev.cinnabar.sentinel;

import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.SentinelLine;
import dev.cinnabar.net.Address;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A sentinel's settings and state as the {@code sentinel} directives of its file, in both directions. */
final class SavedState {
    /** The lines may come in any order, so they are applied in these steps. */
    private enum Step {
        SENTINEL,
        MONITOR,
        GROUP
    }

    private final Sentinel sentinel;
    private final Map<String, SentinelLine> monitorLines = new HashMap<>();

    private SavedState(Sentinel sentinel) {
        this.sentinel = sentinel;
    }

    /** Throws {@link ConfigException}, which names the line but never a value, as that may be a password. */
    static void load(Sentinel sentinel, List<SentinelLine> lines) {
        SavedState loader = new SavedState(sentinel);
        // The rewritten file holds the latest state, so it wins over what it includes.
        lines.stream()
                .sorted(Comparator.comparing(SavedState::stepOf).thenComparing(line -> !line.included()))
                .forEach(loader::applyOrExplain);
    }

    static List<List<String>> directives(Sentinel sentinel) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(line("myid", sentinel.id));
        for (Option option : sentinel.options.given()) {
            if (option.scope != Option.Scope.DEBUG) {
                lines.add(line(option.word, sentinel.options.text(option)));
            }
        }
        sentinel.groups().forEach(group -> describe(group, lines));
        lines.add(line("current-epoch", sentinel.epoch()));
        return lines;
    }

    private static void describe(Group group, List<List<String>> lines) {
        Names names = group.sentinel.names;
        Address primary = group.announced().address;
        lines.add(line("monitor", group.name, names.shown(primary), primary.port(), group.quorum()));
        for (Option option : group.options.given()) {
            if (option != Option.QUORUM) {
                lines.add(line(option.word, group.name, group.options.text(option)));
            }
        }
        group.renames.forEach((from, to) -> lines.add(line("rename-command", group.name, from, to)));
        lines.add(line("config-epoch", group.name, group.configEpoch));
        lines.add(line("leader-epoch", group.name, group.ballot.vote.epoch()));
        for (Member member : group.members()) {
            if (!member.equals(group.announced())) {
                lines.add(line("known-replica", group.name, names.shown(member.address), member.address.port()));
            }
        }
        for (Peer peer : group.peers) {
            lines.add(line("known-sentinel", group.name, names.shown(peer.address), peer.address.port(), peer.id));
        }
    }

    private static List<String> line(Object... words) {
        String[] texts = new String[words.length];
        Arrays.setAll(texts, index -> words[index].toString());
        return Arrays.asList(texts);
    }

    private static String keyword(SentinelLine line) {
        return line.words().getFirst().toLowerCase(Locale.ROOT);
    }

    private static Step stepOf(SentinelLine line) {
        return keyword(line).equals("monitor") ? Step.MONITOR : line.words().size() <= 2 ? Step.SENTINEL : Step.GROUP;
    }

    private void applyOrExplain(SentinelLine line) {
        try {
            apply(line);
        } catch (ConfigException e) {
            String keyword = keyword(line);
            throw new ConfigException(line.origin() + ": 'sentinel "
                    + keyword.substring(0, Math.min(keyword.length(), 40)) + "': " + e.getMessage());
        }
    }

    private void apply(SentinelLine line) {
        List<String> words = line.words();
        switch (keyword(line)) {
            case "myid" -> sentinel.id = id(expect(words, "id").get(1));
            case "current-epoch" ->
                sentinel.restoreEpoch(epoch(expect(words, "epoch").get(1)));
            case "monitor" -> monitor(line, expect(words, "name host port quorum"));
            case "config-epoch" -> {
                group(words, "name epoch").configEpoch = epoch(words.get(2));
                sentinel.restoreEpoch(epoch(words.get(2)));
            }
            case "leader-epoch" -> group(words, "name epoch").ballot.vote = new Vote(Vote.NOBODY, epoch(words.get(2)));
            case "known-replica", "known-slave" ->
                group(words, "name host port").addReplica(address(words));
            case "known-sentinel" -> addPeer(words);
            case "rename-command" -> group(words, "name command new-name").rename(words.get(2), words.get(3));
            default -> setOption(words);
        }
    }

    /** A group that is defined elsewhere is written to the file too, so only the file may not define one twice. */
    private void monitor(SentinelLine line, List<String> words) {
        String name = words.get(1);
        if (Option.hasControlCharacters(name)) {
            throw new ConfigException("Master name must not contain control characters");
        }
        if (!Option.QUORUM.accepts(words.get(4))) {
            throw new ConfigException("Quorum must be 1 or greater.");
        }
        SentinelLine before = monitorLines.put(name, line);
        if (before != null
                && before.included() == line.included()
                && before.isFromCommandLine() == line.isFromCommandLine()) {
            throw new ConfigException("Duplicate master name. It was first defined at " + before.origin());
        }
        if (before == null || !line.isFromCommandLine()) {
            sentinel.monitor(name, address(words), Option.numberOf(words.get(4)));
        }
    }

    /** Old versions wrote lines without an id, which Redis passes over too. */
    private void addPeer(List<String> words) {
        Group group = group(words, words.size() == 4 ? "name host port" : "name host port id");
        Address address = address(words);
        if (words.size() == 5 && !id(words.get(4)).equals(sentinel.id) && group.peer(words.get(4)) == null) {
            group.addPeer(words.get(4), address);
        }
    }

    private void setOption(List<String> words) {
        Option option = Option.find(words.getFirst());
        if (option == null || option.scope == Option.Scope.DEBUG || option == Option.QUORUM) {
            throw new ConfigException("Unrecognized sentinel configuration statement.");
        }
        boolean ofGroup = option.scope == Option.Scope.GROUP;
        expect(words, ofGroup ? "name value" : "value");
        String value = words.getLast();
        if (!option.accepts(value)) {
            throw new ConfigException("the value must be " + option.kind.expectation);
        }
        if (option.kind == Option.Kind.SCRIPT && !value.isEmpty() && !sentinel.environment.isExecutable(value)) {
            throw new ConfigException(option.missingScript());
        }
        (ofGroup ? group(words, "name value").options : sentinel.options).set(option, value);
    }

    private static List<String> expect(List<String> words, String arguments) {
        if (words.size() != 1 + arguments.split(" ", -1).length) {
            throw new ConfigException("wrong number of arguments; it takes: " + arguments);
        }
        return words;
    }

    private Group group(List<String> words, String arguments) {
        Group group = sentinel.group(expect(words, arguments).get(1));
        if (group == null) {
            throw new ConfigException("No such master with specified name.");
        }
        return group;
    }

    private Address address(List<String> words) {
        long port = Option.numberOf(words.get(3));
        if (!Names.isPort(port)) {
            throw new ConfigException("Invalid port number.");
        }
        if (!sentinel.names.allows(words.get(2))) {
            throw new ConfigException(
                    "Can't resolve instance hostname. Give an IP address, or a name with 'sentinel resolve-hostnames yes'");
        }
        return new Address(words.get(2), (int) port);
    }

    private static String id(String text) {
        if (!Sentinel.isId(text)) {
            throw new ConfigException("Malformed Sentinel id: it must have 40 characters");
        }
        return text;
    }

    private static long epoch(String text) {
        if (Option.numberOf(text) < 0) {
            throw new ConfigException("the epoch must be a whole number from 0 to " + Long.MAX_VALUE);
        }
        return Option.numberOf(text);
    }
}
