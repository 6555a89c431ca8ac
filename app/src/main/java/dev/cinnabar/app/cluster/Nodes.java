package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Repairs;
import dev.cinnabar.app.cluster.plan.Slots;
import dev.cinnabar.app.cluster.plan.View;
import dev.cinnabar.cluster.bus.SlotSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/** The connections of one run of the tool, and the questions that several commands put to nodes. */
final class Nodes implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final Dialer dialer;
    private final Map<Address, Connection> connections = new HashMap<>();
    private final Map<String, String> absences = new HashMap<>();

    Nodes(Dialer dialer) {
        this.dialer = dialer;
    }

    Dialer dialer() {
        return dialer;
    }

    Connection at(Address address) {
        return connections.computeIfAbsent(address, dialer::dial);
    }

    Connection of(Member node) {
        return at(node.address());
    }

    View view(Address address) {
        return View.parse(address, at(address).call("CLUSTER", "NODES").text());
    }

    /** Asks every node that the first one knows. */
    Layout survey(Address entrance) {
        View first = view(entrance);
        List<View> views = new ArrayList<>(List.of(first));
        List<Member> absent = new ArrayList<>();
        for (Member node : first.members()) {
            try {
                if (!node.is(first.self())) {
                    views.add(visit(node));
                }
            } catch (ToolException e) {
                absent.add(node);
                absences.put(node.id(), String.valueOf(e.getMessage()));
            }
        }
        return new Layout(views, absent);
    }

    /** For work that would make a damaged cluster worse. */
    Layout surveySound(Address entrance) {
        Layout layout = survey(entrance);
        List<String> problems = layout.problems();
        if (!problems.isEmpty()) {
            throw new ToolException(problems.getFirst() + "; see 'cinnabar cluster check' and 'fix'");
        }
        return layout;
    }

    String whyAbsent(Member node) {
        return absences.getOrDefault(node.id(), "");
    }

    /** Shows what the errand returns for each chosen node. If it fails on any, that is thrown after the last. */
    void visitAll(Layout layout, Predicate<Member> chosen, Report report, Function<Connection, String> errand) {
        List<Member> failed =
                new ArrayList<>(layout.absent().stream().filter(chosen).toList());
        failed.forEach(node -> report.say(node + ": " + whyAbsent(node)));
        for (Member node : layout.members().stream().filter(chosen).toList()) {
            try {
                report.say(node + ": " + errand.apply(of(node)));
            } catch (ToolException e) {
                report.say(String.valueOf(e.getMessage()));
                failed.add(node);
            }
        }
        require(failed.isEmpty(), "it failed on " + failed);
    }

    /** A node that belongs to no cluster and has nothing to lose. */
    Member newcomer(Address address) {
        View view = view(address);
        require(view.members().size() == 1, address + " already belongs to a cluster");
        require(view.self().slots().isEmpty(), address + " already has slots");
        require(countKeys(view.self()) == 0, address + " already holds keys");
        return view.self();
    }

    /** One of them would do, but then the others would wait for gossip. */
    void introduce(Member newcomer, List<Member> members) {
        of(newcomer)
                .callAll(members.stream()
                        .map(known -> List.of(
                                "CLUSTER",
                                "MEET",
                                of(known).ip(),
                                known.address().port(),
                                known.busPort()))
                        .toList());
    }

    long countKeys(Member node) {
        return of(node).call("DBSIZE").number();
    }

    Repairs.KeyCounts countKeys(List<Member> primaries, SlotSet slots) {
        List<List<?>> questions = forEach(slots, slot -> List.of("CLUSTER", "COUNTKEYSINSLOT", slot));
        Map<String, Map<Integer, Long>> counts = new HashMap<>();
        for (Member primary : primaries) {
            Iterator<Reply> replies = of(primary).callAll(questions).iterator();
            Map<Integer, Long> held = new HashMap<>();
            slots.forEach(slot -> held.put(slot, replies.next().number()));
            held.values().removeIf(count -> count == 0);
            counts.put(primary.id(), held);
        }
        return (node, slot) -> counts.getOrDefault(node.id(), Map.of()).getOrDefault(slot, 0L);
    }

    /** Asks these nodes again and again, and returns what they said last. */
    Layout await(String what, List<Member> members, Predicate<Layout> condition) {
        await(what, () -> condition.test(layoutOf(members)));
        return layoutOf(members);
    }

    /** Until the nodes agree on every owner and every role. */
    Layout awaitAgreement(List<Member> members) {
        return await("the nodes agree", members, layout -> layout.agreesOnSlots() && layout.agreesOnRoles());
    }

    void awaitServing(List<Member> members) {
        for (Member node : members) {
            await(
                    node + " serves",
                    () -> of(node).call("CLUSTER", "INFO").text().contains("cluster_state:ok"));
        }
    }

    static void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            require(
                    System.nanoTime() - start < PATIENCE.toNanos(),
                    "waited " + PATIENCE.toSeconds() + " seconds in vain until " + what);
            pause();
        }
    }

    static void pause() {
        LockSupport.parkNanos(PAUSE.toNanos());
    }

    /** CLUSTER SETSLOT for each slot. */
    static List<List<?>> setSlots(SlotSet slots, String state, Member node) {
        return forEach(slots, slot -> List.of("CLUSTER", "SETSLOT", slot, state, node.id()));
    }

    static List<List<?>> forEach(SlotSet slots, Function<Integer, List<?>> command) {
        return Slots.list(slots).stream().<List<?>>map(command).toList();
    }

    @Override
    public void close() {
        connections.values().forEach(Connection::close);
    }

    private Layout layoutOf(List<Member> members) {
        return new Layout(members.stream().map(node -> view(node.address())).toList(), List.of());
    }

    private View visit(Member node) {
        require(!node.flags().contains("noaddr"), "its address is not known");
        View view = view(node.address());
        require(view.self().is(node), "another node answers at its address");
        return view;
    }
}
