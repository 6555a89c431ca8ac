package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Parts;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.commands.Command;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Makes one reply of those of a request's parts. The first error among them stands for all. */
final class Merges {
    private static final String POLICY = "response_policy:";

    private Merges() {}

    static boolean canMerge(Command command) {
        return Set.of("", "agg_sum", "all_succeeded", "one_succeeded", "agg_logical_and")
                .contains(policy(command));
    }

    /** Whether one server's success is enough, as for killing a script that only one is busy with. */
    static boolean needsOnlyOne(Command command) {
        return policy(command).equals("one_succeeded");
    }

    static Consumer<Request> of(Command command) {
        return switch (policy(command)) {
            case "agg_sum" -> Merges::sum;
            case "all_succeeded" -> Merges::first;
            case "one_succeeded" -> Merges::anySuccess;
            case "agg_logical_and" -> Merges::logicalAnd;
            case "special" -> Merges::anyKey;
            default -> command.keySpecs().isEmpty() ? Merges::concatenate : Merges::inKeyOrder;
        };
    }

    private static String policy(Command command) {
        List<String> tips = command.tips();
        for (int i = 0; i < tips.size(); i++) {
            if (tips.get(i).startsWith(POLICY)) {
                return tips.get(i).substring(POLICY.length());
            }
        }
        return "";
    }

    private static void sum(Request whole) {
        if (allAre(':', whole)) {
            long sum = 0;
            for (Request part : whole.parts()) {
                sum += Resp.number(part.reply(), 0);
            }
            Resp.header(whole.reply(), ':', sum);
        }
    }

    private static void first(Request whole) {
        if (allSucceeded(whole)) {
            whole.reply().add(whole.parts().getFirst().reply());
        }
    }

    private static void anySuccess(Request whole) {
        Comparator<Request> mostTelling = Comparator.comparing((Request part) -> Resp.isError(part.reply()))
                .thenComparing(part -> Resp.startsWith(part.reply(), "-NOTBUSY"));
        whole.reply().add(Collections.min(whole.parts(), mostTelling).reply());
    }

    private static void anyKey(Request whole) {
        if (allSucceeded(whole)) {
            List<Request> found = whole.parts().stream()
                    .filter(part -> Resp.number(part.reply(), 0) >= 0)
                    .toList();
            List<Request> choice = found.isEmpty() ? whole.parts() : found;
            whole.reply()
                    .add(choice.get(ThreadLocalRandom.current().nextInt(choice.size()))
                            .reply());
        }
    }

    /** The replies are arrays of ones and zeros, so they line up byte for byte, and a zero is the lesser digit. */
    private static void logicalAnd(Request whole) {
        if (allAre('*', whole)) {
            Buffer result = whole.reply().add(whole.parts().getFirst().reply());
            for (Request part : whole.parts()) {
                for (int at = 0; at < Math.min(result.size(), part.reply().size()); at++) {
                    result.array()[at] =
                            (byte) Math.min(result.array()[at], part.reply().array()[at]);
                }
            }
        }
    }

    private static void concatenate(Request whole) {
        if (allAre('*', whole)) {
            long count = whole.parts().stream()
                    .mapToLong(part -> Math.max(0, Resp.number(part.reply(), 0)))
                    .sum();
            Resp.header(whole.reply(), '*', count);
            for (Request part : whole.parts()) {
                int start = part.reply().afterLine(0);
                whole.reply().add(part.reply(), start, part.reply().size() - start);
            }
        }
    }

    private static void inKeyOrder(Request whole) {
        if (!allAre('*', whole)) {
            return;
        }
        Parts parts = whole.parts();
        int[] next = new int[parts.size()];
        for (int i = 0; i < next.length; i++) {
            if (Resp.number(parts.get(i).reply(), 0) != parts.get(i).keyCount()) {
                unexpected(whole);
                return;
            }
            next[i] = parts.get(i).reply().afterLine(0);
        }
        Resp.header(whole.reply(), '*', parts.keyCount());
        for (int key = 0; key < parts.keyCount(); key++) {
            int part = parts.indexOfKey(key);
            Buffer reply = parts.get(part).reply();
            byte marker = reply.byteAt(next[part]);
            if (marker != '$' && marker != '_') {
                unexpected(whole);
                return;
            }
            long length = Resp.number(reply, next[part]);
            int framing = Integers.length(length) + "$\r\n\r\n".length();
            int end = length < 0 ? reply.afterLine(next[part]) : next[part] + framing + (int) length;
            whole.reply().add(reply, next[part], end - next[part]);
            next[part] = end;
        }
    }

    /** If not, the whole has been given its error. */
    private static boolean allSucceeded(Request whole) {
        for (Request part : whole.parts()) {
            if (Resp.isError(part.reply())) {
                whole.reply().add(part.reply());
                return false;
            }
        }
        return true;
    }

    private static boolean allAre(char marker, Request whole) {
        if (!allSucceeded(whole)) {
            return false;
        }
        for (Request part : whole.parts()) {
            if (part.reply().byteAt(0) != marker) {
                unexpected(whole);
                return false;
            }
        }
        return true;
    }

    static void unexpected(Request request) {
        Resp.error(request.reply().clear(), "ERR proxy: a server's reply is not of the kind that this command has");
    }
}
