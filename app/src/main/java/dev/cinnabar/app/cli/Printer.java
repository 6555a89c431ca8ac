package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Flag;
import dev.cinnabar.app.client.Flags;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.UsageException;
import dev.cinnabar.config.ByteText;
import java.util.List;
import java.util.Locale;

/** Shows replies in the format that the options and the kind of output call for. Nothing is flushed unasked. */
final class Printer {
    private static final Flag RAW = new Flag("--raw", "Print values as they are (the default in a pipe).");
    private static final Flag NO_RAW = new Flag("--no-raw", "Print as on a terminal.");
    private static final Flag CSV = new Flag("--csv", "Print each reply as a line of CSV.");
    private static final Flag JSON = new Flag("--json", "Print each reply as JSON. Implies -3.");
    private static final Flag QUOTED_JSON = new Flag("--quoted-json", "The same, in ASCII.");
    private static final Flag DELIMITER = new Flag("-d <text>", "With --raw, what stands between values.");
    private static final Flag TERMINATOR = new Flag("-D <text>", "With --raw, what ends a reply.");
    private static final Flag PUSHES =
            new Flag("--show-pushes <yes|no>", "Print RESP3's invalidations (the default on a terminal).");

    static final List<Flag> FLAGS = List.of(RAW, NO_RAW, CSV, JSON, QUOTED_JSON, DELIMITER, TERMINATOR, PUSHES);

    private final Streams streams;
    private final Format raw;
    private final Format format;
    private final String terminator;
    private final boolean showsPushes;

    Printer(Flags flags, Streams streams) {
        this.streams = streams;
        raw = new Format.Raw(ByteText.encode(flags.text(DELIMITER, "\n")));
        Flag choice = flags.lastOf(List.of(RAW, NO_RAW, CSV, JSON, QUOTED_JSON));
        if (choice == JSON || choice == QUOTED_JSON) {
            format = new JsonFormat(choice == QUOTED_JSON);
        } else if (choice == CSV) {
            format = new Format.Csv();
        } else {
            format = choice == NO_RAW || (choice == null && streams.isScreen()) ? new ScreenFormat() : raw;
        }
        terminator = format instanceof Format.Raw ? ByteText.encode(flags.text(TERMINATOR, "\n")) : "\n";
        String pushes = flags.text(PUSHES, streams.isScreen() ? "yes" : "no").toLowerCase(Locale.ROOT);
        UsageException.require(pushes.startsWith("y") || pushes.startsWith("n"), "--show-pushes takes yes or no");
        showsPushes = pushes.startsWith("y");
    }

    boolean isForPeople() {
        return format instanceof ScreenFormat;
    }

    boolean isJson() {
        return format instanceof JsonFormat;
    }

    void printReply(Request request, Reply reply) {
        if (request.asksForText()) {
            print(raw, reply, "");
        } else {
            print(reply);
        }
    }

    /** One that has nothing to do with subscriptions. */
    void printPush(Reply push) {
        if (showsPushes) {
            print(push);
        }
    }

    void printKey(Reply key) {
        print(isForPeople() ? format : raw, key, "\n");
    }

    void print(Reply reply) {
        print(format, reply, terminator);
    }

    private void print(Format chosen, Reply reply, String end) {
        StringBuilder text = new StringBuilder();
        chosen.append(reply, text);
        streams.write(text.toString());
        streams.write(end);
    }
}
