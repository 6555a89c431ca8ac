package dev.cinnabar.replication;

import dev.cinnabar.config.Config;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.Wire;
import dev.cinnabar.simulation.Node;
import dev.cinnabar.simulation.Simulation;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.testing.SimulatedDisk;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;

/** One life of a process on a simulated machine. */
final class SimulatedHost implements Host, SpillFile.Opener {
    static final int PORT = 6379;

    final Simulation simulation;
    final Node node;
    final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(false);

    private final Config config;
    private final Map<Counter, Long> counts = new EnumMap<>(Counter.class);
    private long diskFreeAtMillis;

    SimulatedHost(Simulation simulation, Node node, Config config) {
        this.simulation = simulation;
        this.node = node;
        this.config = config;
    }

    long total(Counter counter) {
        return counts.getOrDefault(counter, 0L);
    }

    @Override
    public Config config() {
        return config;
    }

    @Override
    public long nowMillis() {
        return simulation.now();
    }

    @Override
    public String newId() {
        byte[] bytes = new byte[20];
        simulation.random().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    @Override
    public int port() {
        return PORT;
    }

    @Override
    public Wire dial(Address address, Wire.Listener listener) {
        return node.dial(address, listener);
    }

    @Override
    public Spool newSpool(long start) {
        return new Spool(new Spool.Storage(allocator, 128, this::onDisk, this), start);
    }

    @Override
    public void notice(String message) {
        node.trace(message);
    }

    @Override
    public void warn(String message) {
        node.trace(message);
    }

    @Override
    public void count(Counter counter, long amount) {
        counts.merge(counter, amount, Long::sum);
    }

    @Override
    public void execute(Runnable task) {
        node.after(0, task);
    }

    @Override
    public void exclusively(Runnable task) {
        node.after(simulation.random().nextInt(3), task);
    }

    @Override
    public SeekableByteChannel open() throws IOException {
        return new SimulatedDisk().create(Path.of("/spill"));
    }

    @Override
    public void report(IOException problem) {
        throw new UncheckedIOException(problem);
    }

    private void onDisk(Runnable task) {
        diskFreeAtMillis =
                Math.max(diskFreeAtMillis, nowMillis()) + simulation.random().nextInt(3);
        node.after(diskFreeAtMillis - nowMillis(), task);
    }
}
