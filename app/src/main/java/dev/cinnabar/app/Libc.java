package dev.cinnabar.app;

import static dev.cinnabar.system.NativeCalls.call;
import static dev.cinnabar.system.NativeCalls.require;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The system calls of a service that the JDK has no way to make. */
final class Libc {
    // Linux's numbers and its layout of sockaddr_un.
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int PATH_OFFSET = Short.BYTES;

    private static final int SIGHUP = 1;
    private static final long SIG_DFL = 0;

    private static final MethodHandle SIGNAL = require("signal", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG));
    private static final MethodHandle SETSID = require("setsid", FunctionDescriptor.of(JAVA_INT));
    private static final MethodHandle SOCKET =
            require("socket", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT));
    private static final MethodHandle SENDTO = require(
            "sendto", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle CLOSE = require("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private Libc() {}

    /** Parts the process from its terminal, and from the signals that are sent to the terminal's jobs. */
    static void startSession() {
        var _ = call(SETSID);
    }

    static void stopIgnoringHangUp() {
        var _ = call(SIGNAL, SIGHUP, SIG_DFL);
    }

    /**
     * Sends the text to a Unix socket without waiting, and tells whether it was taken. A path that starts with {@code @}
     * is in the abstract namespace. Linux only.
     */
    static boolean sendDatagram(String path, String text) {
        long socket = call(SOCKET, (int) AF_UNIX, SOCK_DGRAM, 0);
        if (socket < 0) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            byte[] name = path.replaceFirst("^@", "\0").getBytes(UTF_8);
            MemorySegment address = arena.allocate(PATH_OFFSET + name.length, Short.BYTES);
            address.set(JAVA_SHORT, 0, AF_UNIX);
            MemorySegment.copy(name, 0, address, JAVA_BYTE, PATH_OFFSET, name.length);
            MemorySegment data = arena.allocateFrom(JAVA_BYTE, text.getBytes(UTF_8));
            return call(SENDTO, (int) socket, data, data.byteSize(), MSG_DONTWAIT, address, (int) address.byteSize())
                    >= 0;
        } finally {
            var _ = call(CLOSE, (int) socket);
        }
    }
}
