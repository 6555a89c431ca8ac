package dev.cinnabar.engine;

import dev.cinnabar.disk.Disk;
import dev.cinnabar.disk.SystemDisk;
import dev.cinnabar.memory.AddressSpace;
import dev.cinnabar.memory.Heap;
import java.time.InstantSource;

/** What an engine takes from its surroundings. The engine closes the heap. */
public record Platform(Heap heap, Transport transport, Disk disk, InstantSource clock, System.Logger log) {
    /** Works in any JVM, with no flag and no warning. */
    public static Platform portable(System.Logger log) {
        return new Platform(
                Heap.over(AddressSpace.portable()), Transport.NIO, new SystemDisk(), InstantSource.system(), log);
    }

    public Platform withClock(InstantSource other) {
        return new Platform(heap, transport, disk, other, log);
    }

    /** Needs the launcher's JVM flags. */
    public static Platform fastest(System.Logger log) {
        boolean linux = "Linux".equals(System.getProperty("os.name"));
        AddressSpace space = linux ? AddressSpace.mapped() : AddressSpace.portable();
        return new Platform(Heap.over(space), Transport.fastest(), new SystemDisk(), InstantSource.system(), log);
    }
}
