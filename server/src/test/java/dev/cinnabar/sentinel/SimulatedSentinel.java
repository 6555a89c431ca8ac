package dev.cinnabar.sentinel;

import dev.cinnabar.config.SentinelLine;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** The real state machines on a simulated machine. Each start loads what the last one saved. */
final class SimulatedSentinel implements Environment {
    static final int PORT = 26_379;

    record Launch(List<String> command, IntConsumer end) {}

    final Node node;
    final List<String> events = new ArrayList<>();
    final List<Launch> launches = new ArrayList<>();
    private final Simulation simulation;
    Sentinel sentinel;
    List<List<String>> disk;
    boolean diskFails;
    long clockError;
    BiConsumer<String, String> observer = (_, _) -> {};

    SimulatedSentinel(Simulation simulation, String host, String file) {
        this.simulation = simulation;
        disk = file.lines().map(line -> List.of(line.split(" ", -1))).toList();
        node = simulation.network().add(host);
        node.start(this::boot);
    }

    Group group() {
        return sentinel.group("g");
    }

    String primary() {
        return group().announced().address.host();
    }

    long count(String channel) {
        return events.stream().filter(channel::equals).count();
    }

    /** As SENTINEL FAILOVER does. */
    void failOver() {
        sentinel.clock.read();
        group().startFailover(true);
        group().advance();
    }

    private void boot() {
        sentinel = new Sentinel(this);
        SavedState.load(
                sentinel,
                disk.stream()
                        .map(words -> new SentinelLine("file", false, words))
                        .toList());
        Stream.of(Option.TILT_PERIOD, Option.INFO_PERIOD).forEach(period -> sentinel.options.set(period, "3000"));
        sentinel.save();
        sentinel.begin();
        node.listen(PORT, wire -> new Session(wire, (session, words) -> session.send(run(words))));
        node.every(Sentinel.TICK_MILLIS, sentinel::tick);
    }

    private String run(List<String> words) {
        sentinel.clock.read();
        if (words.getFirst().equals("PUBLISH")) {
            sentinel.gossip.hear(words.get(2));
        } else if (words.getFirst().equals("SENTINEL")) {
            Sentinel.Opinion opinion = sentinel.answer(
                    new Address(words.get(2), Integer.parseInt(words.get(3))),
                    new Vote(words.get(5), Long.parseLong(words.get(4))));
            return Session.array(
                    opinion.down() ? 1 : 0,
                    opinion.vote().leader(),
                    opinion.vote().epoch());
        }
        return "+PONG\r\n";
    }

    @Override
    public Dialer dialer() {
        return node;
    }

    @Override
    public long millis() {
        return simulation.now() + clockError;
    }

    @Override
    public RandomGenerator random() {
        return simulation.random();
    }

    @Override
    public int port() {
        return PORT;
    }

    @Override
    public String password() {
        return "";
    }

    @Override
    public void log(Level level, String message) {
        if (level != Level.DEBUG) {
            node.trace(message);
        }
    }

    @Override
    public void publish(String channel, String message) {
        events.add(channel);
        observer.accept(channel, message);
    }

    @Override
    public boolean save(List<List<String>> directives) {
        disk = diskFails ? disk : directives;
        return !diskFails;
    }

    @Override
    public boolean isExecutable(String path) {
        return true;
    }

    @Override
    public Child launch(List<String> command, IntConsumer whenEnded) {
        launches.add(new Launch(command, whenEnded));
        return new Child(launches.size(), () -> node.after(1, () -> whenEnded.accept(128 + 9)));
    }

    @Override
    public void crash() {
        node.crash();
    }
}
