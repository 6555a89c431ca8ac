package dev.cinnabar.engine;

import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.Set;

/** The modes of Unix sockets' files, as chmod writes them. */
public final class FileModes {
    private FileModes() {}

    public static Set<PosixFilePermission> permissions(int mode) {
        Set<PosixFilePermission> granted = EnumSet.noneOf(PosixFilePermission.class);
        int bit = 0400;
        for (PosixFilePermission permission : PosixFilePermission.values()) {
            if ((mode & bit) != 0) {
                granted.add(permission);
            }
            bit >>= 1;
        }
        return granted;
    }
}
