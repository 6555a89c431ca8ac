package dev.cinnabar.simulation;

import dev.cinnabar.net.Address;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A simulated machine that runs one program. A crash ends the program's timers, ports and connections. */
public final class Node implements Dialer {
    final List<End> ends = new ArrayList<>();
    final Map<Integer, Function<Wire, Wire.Listener>> ports = new HashMap<>();

    private final Simulation simulation;
    private final String host;
    private Runnable program;
    private int life;
    private boolean up;
    private boolean powered = true;

    Node(Simulation simulation, String host) {
        this.simulation = simulation;
        this.host = host;
    }

    public String host() {
        return host;
    }

    public boolean isUp() {
        return up;
    }

    /** Runs the program now and at each restart. What it wants to outlive a crash, its disk, it keeps outside. */
    public void start(Runnable boot) {
        program = boot;
        restart();
    }

    /** Does nothing if it is up. */
    public void restart() {
        if (!up) {
            trace("starts");
            up = true;
            powered = true;
            program.run();
        }
    }

    /** The process dies. Its peers see their connections close, and new ones are refused. */
    public void crash() {
        stop("crashes", End::close);
    }

    /** The machine falls silent. Its peers notice nothing until they send to it after its restart. */
    public void powerOff() {
        stop("loses power", End::vanish);
        powered = false;
    }

    /** The acceptor is given each incoming wire, and returns its listener. */
    public void listen(int port, Function<Wire, Wire.Listener> acceptor) {
        ports.put(port, acceptor);
    }

    public void after(long millis, Runnable action) {
        int present = life;
        simulation.after(millis, () -> {
            if (life == present) {
                action.run();
            }
        });
    }

    /** The first call comes at a random time within the period, so that machines do not tick in step. */
    public void every(long millis, Runnable action) {
        after(simulation.random().nextLong(millis) + 1, () -> repeat(millis, action));
    }

    public void trace(String line) {
        simulation.trace(host + " " + line);
    }

    @Override
    public Wire dial(Address address, Wire.Listener listener) {
        return End.dial(simulation, this, address, listener);
    }

    @Override
    public void resolve(String name, Consumer<Optional<String>> answer) {
        after(
                1,
                () -> answer.accept(
                        Optional.ofNullable(simulation.network().find(name)).map(Node::host)));
    }

    @Override
    public String toString() {
        return host;
    }

    boolean isPowered() {
        return powered;
    }

    private void repeat(long millis, Runnable action) {
        after(millis, () -> repeat(millis, action));
        action.run();
    }

    private void stop(String how, Consumer<End> ending) {
        trace(how);
        up = false;
        life++;
        ports.clear();
        List.copyOf(ends).forEach(ending);
    }
}
