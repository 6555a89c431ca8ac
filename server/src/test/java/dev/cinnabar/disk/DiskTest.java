package dev.cinnabar.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cinnabar.testing.SimulatedDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
    private static final Path TARGET = Path.of("/data/file");
    private static final Path TEMPORARY = Path.of("/data/temp");
    private static final byte[] NEW = "newer".getBytes(US_ASCII);

    @Test
    void aReplacedFileIsOldOrNewWhicheverStepFails() throws IOException {
        for (int failing = 1; failing <= 6; failing++) {
            SimulatedDisk disk = diskWithOldFile();
            AtomicInteger stepsLeft = new AtomicInteger(failing);
            disk.setHook((_, _) -> {
                assertThat(outcomes(disk)).isSubsetOf("old", "newer");
                if (stepsLeft.decrementAndGet() == 0) {
                    throw new IOException("planted");
                }
            });
            Throwable failure =
                    catchThrowable(() -> disk.replace(TARGET, TEMPORARY, file -> file.writeFully(NEW, 0, NEW.length)));
            assertThat(disk.exists(TEMPORARY)).isFalse();
            if (failing == 6) {
                assertThat(failure).isNull();
                assertThat(outcomes(disk)).containsExactly("newer");
            } else {
                assertThat(failure).hasMessage("planted");
            }
        }
    }

    @Test
    void theSimulationPunishesAMissingSync() throws IOException {
        SimulatedDisk disk = diskWithOldFile();
        disk.create(TEMPORARY).writeFully(NEW, 0, NEW.length);
        disk.rename(TEMPORARY, TARGET);
        assertThat(outcomes(disk)).contains("old", "", "new", "ne\0\0\0");
    }

    @Test
    void aLockHasOneHolder(@TempDir Path directory) throws IOException {
        Disk disk = new SystemDisk();
        try (Closeable first = disk.tryLock(directory.resolve("a.lock"), false);
                Closeable other = disk.tryLock(directory.resolve("b.lock"), false)) {
            assertThat(first).isNotNull();
            assertThat(other).isNotNull();
            assertThat(disk.tryLock(directory.resolve("a.lock"), false)).isNull();
        }
        try (Closeable again = disk.tryLock(directory.resolve("a.lock"), false)) {
            assertThat(again).isNotNull();
        }
    }

    private static SimulatedDisk diskWithOldFile() {
        SimulatedDisk disk = new SimulatedDisk();
        disk.put(TARGET, "old".getBytes(US_ASCII));
        return disk;
    }

    private static Set<String> outcomes(SimulatedDisk disk) throws IOException {
        Set<String> seen = new HashSet<>();
        SplittableRandom random = new SplittableRandom(1);
        for (int cut = 0; cut < 500; cut++) {
            seen.add(new String(disk.afterPowerCut(random).contents(TARGET), US_ASCII));
        }
        return seen;
    }
}
