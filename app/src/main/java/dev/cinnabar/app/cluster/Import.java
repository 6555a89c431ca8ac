package dev.cinnabar.app.cluster;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.bytes.HashSlots;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "import", description = "Move or copy database 0 of a server that is in no cluster into this one.")
final class Import implements Job {
    @Mixin
    final Entrance entrance = new Entrance();

    @Option(names = "--cluster-from", required = true, paramLabel = Entrance.LABEL, description = "The server.")
    String from = "";

    @Option(names = "--cluster-from-user", paramLabel = "<name>", description = "The ACL user there.")
    @Nullable
    String user;

    @Option(names = "--cluster-from-pass", description = "The password there.")
    @Nullable
    String password;

    @Option(names = "--cluster-from-askpass", description = "Ask for that password on the terminal.")
    boolean asksPassword;

    @Option(names = "--cluster-copy", description = "Leave the keys on the server too.")
    boolean copies;

    @Mixin
    final MoveOptions options = new MoveOptions();

    @Override
    public void run(Nodes nodes, Report report) {
        Layout layout = nodes.surveySound(entrance.address());
        KeyMover mover = new KeyMover(nodes, layout, options);
        Login login = asksPassword ? Login.ask(user, "Password for " + from) : new Login(user, password);
        try (Connection source = nodes.dialer().as(login).dial(Address.parse(from))) {
            require(
                    !source.call("INFO", "cluster").text().contains("cluster_enabled:1"),
                    from + " is a cluster node itself");
            source.call("INFO", "keyspace")
                    .text()
                    .lines()
                    .filter(line -> line.startsWith("db") && !line.startsWith("db0:"))
                    .forEach(line -> report.say("Warning: only database 0 is imported, not " + line));
            long total = source.call("DBSIZE").number();
            report.say((copies ? "Copying " : "Moving ") + Report.count(total, "key") + " from " + from);
            long done = 0;
            String cursor = "0";
            do {
                List<Reply> page = source.call(
                                "SCAN",
                                cursor,
                                "COUNT",
                                (long) options.keysAtOnce * layout.primaries().size())
                        .items();
                cursor = page.getFirst().text();
                send(page.getLast().items(), source, layout, mover);
                done += page.getLast().items().size();
                report.terminal().showProgress(done, total, "keys");
            } while (!cursor.equals("0"));
            report.say("Imported " + Report.count(done, "key") + ".");
        }
    }

    private void send(List<Reply> keys, Connection source, Layout layout, KeyMover mover) {
        for (Member primary : layout.primaries()) {
            List<Reply> owned = keys.stream()
                    .filter(key ->
                            key instanceof Reply.Bulk name && primary.slots().contains(HashSlots.of(name.bytes())))
                    .toList();
            if (!owned.isEmpty()) {
                mover.migrate(source, primary.address(), List.of(owned), copies);
            }
        }
    }
}
