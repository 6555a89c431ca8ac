package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Reply.Kind;
import dev.cinnabar.bytes.Slice;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a connection subscribes to, which tells its messages from its replies, and how many replies a command has. */
final class Subscriptions {
    private final Set<Slice> channels = new HashSet<>();
    private final Set<Slice> patterns = new HashSet<>();
    private final Set<Slice> shardChannels = new HashSet<>();

    boolean isEmpty() {
        return channels.isEmpty() && patterns.isEmpty() && shardChannels.isEmpty();
    }

    /** Zero for a command that changes no subscription. */
    int confirmationsDue(Request request) {
        Set<Slice> names = changedBy(request.name());
        if (names == null) {
            return 0;
        }
        return request.words().size() > 1 ? request.words().size() - 1 : Math.max(1, names.size());
    }

    /** Takes note of a confirmation, and returns its first word or a message's. For anything else, that is empty. */
    String note(Reply reply, boolean expectsConfirmation) {
        boolean possible =
                reply.kind() == Kind.PUSH || (reply.kind() == Kind.ARRAY && (expectsConfirmation || !isEmpty()));
        if (!possible || reply.items().size() < 3) {
            return "";
        }
        String word = reply.items().getFirst().text();
        Set<Slice> names = changedBy(word);
        if (names == null) {
            return word.endsWith("message") ? word : "";
        }
        if (word.endsWith("unsubscribe")) {
            names.remove(reply.items().get(1).bytes());
        } else {
            names.add(reply.items().get(1).bytes());
        }
        return word;
    }

    private @Nullable Set<Slice> changedBy(String command) {
        return switch (command) {
            case "subscribe", "unsubscribe" -> channels;
            case "psubscribe", "punsubscribe" -> patterns;
            case "ssubscribe", "sunsubscribe" -> shardChannels;
            default -> null;
        };
    }
}
