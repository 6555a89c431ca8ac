package dev.cinnabar.commands.tracking;

import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.tracking.Options.Mode;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The subcommands of CLIENT for caching on the client's side. */
public final class TrackingCommands {
    private final Tracking tracking;

    private TrackingCommands(Workspace workspace) {
        tracking = Tracking.of(workspace.server());
    }

    public static void declare(Declarations all) {
        Family<TrackingCommands> family = all.family("connection", TrackingCommands::new, Category.CONNECTION);
        family.add("client|tracking", -3, TrackingCommands::tracking)
                .flags(NOSCRIPT, LOADING, STALE)
                .roaming()
                .since("6.0.0")
                .syntax("<ON | OFF> [REDIRECT client-id:int] [PREFIX prefix]... [BCAST] [OPTIN] [OPTOUT] [NOLOOP]")
                .summary("Turns on or off the messages that say when a key the connection may have cached changes.");
        family.add("client|caching", 3, TrackingCommands::caching)
                .flags(NOSCRIPT, LOADING, STALE)
                .since("6.0.0")
                .syntax("<YES | NO>")
                .summary("Says whether the next command's keys are tracked, under OPTIN or OPTOUT.");
        family.add("client|getredir", 2, (_, call) -> call.reply().integer(redirect(trackerOf(call))))
                .flags(NOSCRIPT, LOADING, STALE)
                .since("6.0.0")
                .summary("Returns the id of the client that gets the connection's invalidations.");
        family.add("client|trackinginfo", 2, TrackingCommands::describe)
                .flags(NOSCRIPT, LOADING, STALE)
                .since("6.2.0")
                .summary("Describes how the connection's keys are tracked.");
        all.info(
                InfoSection.CLIENTS,
                (server, fields) -> fields.put(
                        "tracking_clients", Tracking.of(server).trackers.size()));
        all.info(InfoSection.STATS, (server, fields) -> {
            Tracking tracking = Tracking.of(server);
            fields.put("tracking_total_keys", tracking.keyCount.get());
            fields.put("tracking_total_items", tracking.itemCount.get());
            fields.put("tracking_total_prefixes", tracking.byPrefix.size());
        });
    }

    private void tracking(Call call) {
        TrackingRequest request = new TrackingRequest(call.args(), call.server().clients());
        Tracker tracker = trackerOf(call);
        if (call.args().is(2, "ON")) {
            turnOn(call.client(), tracker, request);
        } else if (!call.args().is(2, "OFF")) {
            throw CommandException.syntax();
        } else if (tracker != null) {
            call.client().detach(Tracker.class);
            tracker.release(call.workspace());
        }
        call.reply().ok();
    }

    private void turnOn(Client client, @Nullable Tracker present, TrackingRequest request) {
        Options options = request.validate(present);
        Tracker tracker = present != null ? present : new Tracker(client, options);
        tracker.options = options;
        tracker.redirectBroken = false;
        tracking.add(tracker);
        request.prefixes().forEach(prefix -> tracking.addPrefix(tracker, prefix));
        client.attach(Tracker.class, tracker);
        client.setListener(tracker);
    }

    private void caching(Call call) {
        Tracker tracker = trackerOf(call);
        if (tracker == null) {
            throw new CommandException("ERR CLIENT CACHING can be called only when the client is in tracking mode"
                    + " with OPTIN or OPTOUT mode enabled");
        }
        boolean yes = call.args().is(2, "YES");
        if (!yes && !call.args().is(2, "NO")) {
            throw CommandException.syntax();
        }
        Mode needed = yes ? Mode.OPTIN : Mode.OPTOUT;
        if (tracker.options.mode() != needed) {
            throw new CommandException("ERR CLIENT CACHING %s is only valid when tracking is enabled in %s mode."
                    .formatted(yes ? "YES" : "NO", needed));
        }
        tracker.excepted = true;
        call.reply().ok();
    }

    private void describe(Call call) {
        Tracker tracker = trackerOf(call);
        List<String> flags = tracker == null ? List.of("off") : flags(tracker);
        Collection<Slice> prefixes = tracker == null ? List.of() : tracker.prefixes;
        ReplyWriter reply = call.reply();
        reply.map(3);
        reply.bulk("flags");
        reply.set(flags.size());
        flags.forEach(reply::bulk);
        reply.bulk("redirect");
        reply.integer(redirect(tracker));
        reply.bulk("prefixes");
        reply.array(prefixes.size());
        prefixes.forEach(reply::bulk);
    }

    private static List<String> flags(Tracker tracker) {
        List<String> flags = new ArrayList<>(List.of("on"));
        Mode mode = tracker.options.mode();
        if (mode != Mode.DEFAULT) {
            flags.add(mode.name().toLowerCase(Locale.ROOT));
        }
        if (tracker.excepted && (mode == Mode.OPTIN || mode == Mode.OPTOUT)) {
            flags.add(mode == Mode.OPTIN ? "caching-yes" : "caching-no");
        }
        if (tracker.options.noLoop()) {
            flags.add("noloop");
        }
        if (tracker.redirectBroken) {
            flags.add("broken_redirect");
        }
        return flags;
    }

    private static long redirect(@Nullable Tracker tracker) {
        return tracker == null ? -1 : tracker.options.redirect();
    }

    private static @Nullable Tracker trackerOf(Call call) {
        return call.client().state(Tracker.class);
    }
}
