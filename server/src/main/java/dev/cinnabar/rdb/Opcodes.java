package dev.cinnabar.rdb;

/** The bytes that start the records of a snapshot. Any other is the {@link Encoding} of a key that follows. */
final class Opcodes {
    static final int SLOT_SIZES = 0xf4;
    static final int MODULE_DATA = 0xf7;
    static final int IDLE_SECONDS = 0xf8;
    static final int FREQUENCY = 0xf9;
    static final int FIELD = 0xfa;
    static final int DATABASE_SIZES = 0xfb;
    static final int DEADLINE_MILLIS = 0xfc;
    static final int DEADLINE_SECONDS = 0xfd;
    static final int DATABASE = 0xfe;
    static final int END = 0xff;

    private Opcodes() {}
}
