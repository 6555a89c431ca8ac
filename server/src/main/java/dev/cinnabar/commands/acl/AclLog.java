package dev.cinnabar.commands.acl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientDescription;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** The latest denials, newest first. One that repeats a recent entry is counted in that entry. Thread-safe. */
final class AclLog {
    private static final int RECENT_ENTRIES = 10;
    private static final long RECENT_MILLIS = 60_000;

    /** So that a client that may do nothing cannot fill the heap with the names of keys. */
    private static final int LONGEST_TEXT = 16 * 1024;

    private record Event(Denial denial, String context, String object, String user) {}

    private record Entry(long id, Event event, long count, String client, long createdMillis, long updatedMillis) {}

    private final Deque<Entry> entries = new ArrayDeque<>();
    private long nextId;

    static String contextOf(Client client) {
        return client.transaction() == null ? "toplevel" : "multi";
    }

    static String shortened(Slice text) {
        return new String(text.array(), text.offset(), Math.min(text.length(), LONGEST_TEXT), ISO_8859_1);
    }

    void add(Workspace workspace, Client client, Denial denial, String context, Slice object, String user) {
        workspace.counters().increment(denial.counter);
        long now = workspace.keys().now();
        add(
                new Event(denial, context, shortened(object), user),
                ClientDescription.of(client, now),
                now,
                workspace.config().get(Settings.ACLLOG_MAX_LEN));
    }

    synchronized void clear() {
        entries.clear();
    }

    void reply(ReplyWriter reply, long most, long nowMillis) {
        List<Entry> shown = newest(most);
        reply.array(shown.size());
        for (Entry entry : shown) {
            reply.map(10);
            number(reply, "count", entry.count);
            text(reply, "reason", entry.event.denial.word);
            text(reply, "context", entry.event.context);
            text(reply, "object", entry.event.object);
            text(reply, "username", entry.event.user);
            reply.bulk("age-seconds");
            reply.real(Math.max(0, nowMillis - entry.updatedMillis) / 1000.0);
            text(reply, "client-info", entry.client);
            number(reply, "entry-id", entry.id);
            number(reply, "timestamp-created", entry.createdMillis);
            number(reply, "timestamp-last-updated", entry.updatedMillis);
        }
    }

    private synchronized List<Entry> newest(long most) {
        return entries.stream().limit(most).toList();
    }

    private synchronized void add(Event event, String client, long now, long mostEntries) {
        if (mostEntries > 0) {
            Iterator<Entry> recent = entries.iterator();
            for (int i = 0; i < RECENT_ENTRIES && recent.hasNext(); i++) {
                Entry entry = recent.next();
                if (entry.event.equals(event) && Math.abs(now - entry.updatedMillis) <= RECENT_MILLIS) {
                    recent.remove();
                    entries.addFirst(new Entry(entry.id, event, entry.count + 1, client, entry.createdMillis, now));
                    return;
                }
            }
            entries.addFirst(new Entry(nextId++, event, 1, client, now, now));
        }
        while (entries.size() > mostEntries) {
            entries.removeLast();
        }
    }

    private static void text(ReplyWriter reply, String name, String value) {
        reply.bulk(name);
        reply.bulk(value);
    }

    private static void number(ReplyWriter reply, String name, long value) {
        reply.bulk(name);
        reply.integer(value);
    }
}
