package dev.cinnabar.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.SimulatedDisk;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SpoolTest implements SpillFile.Opener {
    private static final int CHUNK_BYTES = 16;
    private static final int MEMORY_BYTES = 64;
    private static final int DISK_BYTES = 400;

    private final SimulatedDisk disk = new SimulatedDisk();
    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(false);
    private final Queue<Runnable> diskTasks = new ArrayDeque<>();
    private final List<SeekableByteChannel> files = new ArrayList<>();
    private final List<IOException> problems = new ArrayList<>();

    @Override
    public SeekableByteChannel open() throws IOException {
        files.add(disk.create(Path.of("/spill")));
        return files.getLast();
    }

    @Override
    public void report(IOException problem) {
        problems.add(problem);
    }

    @Test
    void everyCursorReadsWhatWasWrittenAndNothingIsLeftBehind() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            exercise(new SplittableRandom(seed), "seed " + seed);
            assertThat(allocator.metric().usedHeapMemory()).as("seed " + seed).isZero();
            assertThat(files).as("seed " + seed).noneMatch(SeekableByteChannel::isOpen);
        }
        assertThat(files).isNotEmpty();
        assertThat(problems).isEmpty();
    }

    @Test
    void whatASlowReaderLacksGoesToDiskUpToTheLimit() {
        Spool spool = newSpool();
        spool.open(0, () -> {});
        spool.append(ByteBuffer.allocate(320));
        finishDiskTasks();
        assertThat(spool.memoryBytes()).isEqualTo(MEMORY_BYTES);
        spool.append(ByteBuffer.allocate(680));
        finishDiskTasks();
        assertThat(spool.diskBytes()).isEqualTo(DISK_BYTES);
        assertThat(spool.memoryBytes()).isEqualTo(1000 - DISK_BYTES);
    }

    @Test
    void aFullDiskLosesNothing() throws IOException {
        disk.setFreeBytes(40);
        Spool spool = newSpool();
        Spool.Cursor cursor = spool.open(0, () -> {});
        byte[] written = new byte[300];
        new SplittableRandom(1).nextBytes(written);
        spool.append(ByteBuffer.wrap(written));
        byte[] read = new byte[written.length];
        for (int at = 0; at < read.length; at += cursor.read(read, at, read.length - at)) {
            finishDiskTasks();
        }
        assertThat(read).isEqualTo(written);
        assertThat(problems).hasSize(1);
    }

    private void exercise(SplittableRandom random, String seed) throws IOException {
        Spool spool = newSpool();
        ByteBuffer model = ByteBuffer.allocate(1 << 16);
        List<Spool.Cursor> cursors = new ArrayList<>(List.of(spool.open(0, () -> {})));
        for (int step = 0; step < 600; step++) {
            Spool.Cursor cursor = cursors.get(random.nextInt(cursors.size()));
            int action = random.nextInt(40);
            if (action < 8) {
                byte[] bytes = new byte[random.nextInt(50)];
                random.nextBytes(bytes);
                model.put(bytes);
                spool.append(ByteBuffer.wrap(bytes));
            } else if (action < 22) {
                byte[] read = new byte[random.nextInt(30) + 1];
                int from = (int) cursor.position();
                int length = cursor.read(read, 0, read.length);
                assertThat(Arrays.equals(read, 0, length, model.array(), from, from + length))
                        .as(seed)
                        .isTrue();
                assertThat(length > 0 || from == model.position() || !diskTasks.isEmpty())
                        .as(seed)
                        .isTrue();
            } else if (action == 22) {
                cursors.add(spool.open(random.nextLong(cursor.position(), spool.end() + 1), () -> {}));
            } else if (action == 23 && cursors.size() > 1) {
                cursors.remove(cursor);
                cursor.close();
            } else if (action == 24) {
                long furthest =
                        cursors.stream().mapToLong(Spool.Cursor::position).max().orElseThrow();
                model.position((int) random.nextLong(furthest, spool.end() + 1));
                spool.truncate(model.position());
            } else if (!diskTasks.isEmpty()) {
                diskTasks.remove().run();
            }
            assertThat(spool.end()).as(seed).isEqualTo(model.position());
        }
        cursors.forEach(Spool.Cursor::close);
        finishDiskTasks();
    }

    private Spool newSpool() {
        Spool spool = new Spool(new Spool.Storage(allocator, CHUNK_BYTES, diskTasks::add, this), 0);
        spool.setLimits(MEMORY_BYTES, DISK_BYTES);
        return spool;
    }

    private void finishDiskTasks() {
        while (!diskTasks.isEmpty()) {
            diskTasks.remove().run();
        }
    }
}
