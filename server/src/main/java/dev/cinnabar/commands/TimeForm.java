package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import org.jspecify.annotations.Nullable;

/** The four ways in which commands give and show a deadline, named after the options that choose them. */
public enum TimeForm {
    EX(1000, true, "seconds:int"),
    PX(1, true, "milliseconds:int"),
    EXAT(1000, false, "unix-time-seconds:time"),
    PXAT(1, false, "unix-time-milliseconds:time");

    /** The choice between them, for a command's syntax. */
    public static final String OPTIONS =
            "EX seconds:int | PX milliseconds:int | EXAT unix-time-seconds:time | PXAT unix-time-milliseconds:time";

    private static final TimeForm[] ALL = values();

    public final int millisPerUnit;
    public final String syntax;
    private final boolean relative;

    TimeForm(int millisPerUnit, boolean relative, String syntax) {
        this.millisPerUnit = millisPerUnit;
        this.relative = relative;
        this.syntax = syntax;
    }

    public static @Nullable TimeForm named(Slice word) {
        for (TimeForm form : ALL) {
            if (word.is(form.name())) {
                return form;
            }
        }
        return null;
    }

    /** The Unix time in milliseconds that it counts from. */
    public long origin(long now) {
        return relative ? now : 0;
    }
}
