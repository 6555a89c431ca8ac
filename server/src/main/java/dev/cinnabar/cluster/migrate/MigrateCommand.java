package dev.cinnabar.cluster.migrate;

import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.DELETE;
import static dev.cinnabar.commands.KeyUse.INCOMPLETE;
import static dev.cinnabar.commands.KeyUse.RW;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.persistence.values.Dumper;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends keys to another server as RESTORE commands, and deletes those that it has accepted. The command keeps its loop, the
 * token and its keys' stripes while it waits, so a key is never seen in both places or in neither. Other loops go on.
 */
public final class MigrateCommand {
    /** One try on one connection. */
    private static final class Exchange {
        final List<Slice> accepted = new ArrayList<>();
        boolean worthRepeating;

        @Nullable
        String error;

        void fail(String cause) {
            error = error == null ? cause : error;
        }
    }

    private final Workspace workspace;
    private final Keyspace keys;
    private final Lines lines;
    private final Dumper dumper;

    private MigrateCommand(Workspace workspace) {
        this.workspace = workspace;
        keys = workspace.keys();
        lines = Lines.of(workspace.server());
        dumper = new Dumper(workspace);
    }

    public static void declare(Declarations all) {
        all.family("generic", MigrateCommand::new, Category.KEYSPACE, Category.DANGEROUS)
                .add("migrate", -6, MigrateCommand::migrate)
                .flags(CommandFlag.WRITE)
                .key(3, RW, ACCESS, DELETE)
                .keys(new KeySpec(
                        new KeySpec.Keyword("KEYS", -2), new KeySpec.Range(-1, 1, 0), RW, ACCESS, DELETE, INCOMPLETE))
                .secrets(Order::isSecret)
                .tips("nondeterministic_output")
                .since("2.6.0")
                .syntax("host port:int <key | \"\"> destination-db:int timeout:int [COPY] [REPLACE]"
                        + " [AUTH password | AUTH2 username password] [KEYS key...]")
                .summary("Moves keys to another server. With KEYS, the single key is given as an empty string.");
        all.info(
                InfoSection.STATS,
                (server, fields) ->
                        fields.put("migrate_cached_sockets", Lines.of(server).count()));
    }

    private void migrate(Call call) {
        Order order = Order.parse(call.args());
        List<Slice> present =
                order.keys().stream().filter(key -> keys.read(key) != null).toList();
        if (present.isEmpty()) {
            call.reply().status("NOKEY");
            return;
        }
        Exchange exchange = exchange(order, present);
        if (exchange.worthRepeating) {
            exchange = exchange(order, present);
        }
        if (!order.copy() && !exchange.accepted.isEmpty()) {
            delete(exchange.accepted);
        }
        if (exchange.error == null) {
            call.reply().ok();
        } else {
            call.reply().error(exchange.error);
        }
    }

    private Exchange exchange(Order order, List<Slice> present) {
        Line line = lines.to(order.target(), workspace);
        List<byte[]> pieces = new ArrayList<>();
        ReplyWriter out = new ReplyWriter(_ -> {});
        out.switchTo((bytes, length) -> pieces.add(Arrays.copyOf(bytes, length)));
        int preludes = writePreludes(order, line, out);
        present.forEach(key -> writeRestore(order, key, out));
        if (out.hasOverflowed()) {
            throw new CommandException("OOM command not allowed: it needs more Java heap than there is");
        }
        out.drain();
        line.send(pieces, preludes + present.size());
        return readReplies(order, line, preludes, present);
    }

    private static int writePreludes(Order order, Line line, ReplyWriter out) {
        int requests = 0;
        if (!order.credentials().isEmpty()) {
            out.array(1L + order.credentials().size());
            out.bulk("AUTH");
            order.credentials().forEach(out::bulk);
            requests++;
        }
        if (line.database != order.database() || line.database == Line.NO_DATABASE) {
            out.array(2);
            out.bulk("SELECT");
            out.bulk(order.database());
            requests++;
        }
        return requests;
    }

    private void writeRestore(Order order, Slice key, ReplyWriter out) {
        Entry entry = requireNonNull(keys.findEvenIfDead(key));
        out.array(order.replace() ? 5 : 4);
        out.bulk(workspace.server().isCluster() ? "RESTORE-ASKING" : "RESTORE");
        out.bulk(key);
        out.bulk(entry.deadline() == Entry.NO_DEADLINE ? 0 : Math.max(1, entry.deadline() - keys.now()));
        dumper.dump(entry, out);
        if (order.replace()) {
            out.bulk("REPLACE");
        }
    }

    /** If AUTH or SELECT fails, no key counts as accepted, whatever became of it. */
    private Exchange readReplies(Order order, Line line, int preludes, List<Slice> sent) {
        Exchange exchange = new Exchange();
        boolean prepared = true;
        int index = -preludes;
        try {
            for (; index < sent.size(); index++) {
                String reply = line.awaitReply(order.timeoutMillis());
                if (!reply.startsWith("+")) {
                    prepared &= index >= 0;
                    exchange.fail("ERR Target instance replied with error: " + reply.replaceFirst("^-", ""));
                } else if (prepared && index >= 0) {
                    exchange.accepted.add(sent.get(index));
                }
            }
            line.database = exchange.error == null ? order.database() : Line.NO_DATABASE;
        } catch (IOException broken) {
            // The other side may have closed a connection that was kept.
            exchange.worthRepeating =
                    index <= 0 && exchange.error == null && !(broken instanceof SocketTimeoutException);
            exchange.fail(
                    "IOERR error or timeout " + (line.hasSentAll() ? "reading" : "writing") + " to target instance");
            lines.close(order.target());
        }
        return exchange;
    }

    private void delete(List<Slice> accepted) {
        for (Slice key : accepted) {
            Entry entry = keys.findEvenIfDead(key);
            if (entry != null) {
                keys.deleteAndReport(key, entry);
            }
        }
        Effect deletion = workspace.effects().instead("DEL");
        accepted.forEach(deletion::add);
        deletion.log();
    }
}
