package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.cluster.plan.Balance;
import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.app.cluster.plan.Move;
import dev.cinnabar.app.cluster.plan.Picture;
import java.util.List;
import java.util.function.Function;

/** What the commands show and ask. */
record Report(Terminal terminal, boolean agreesInAdvance) {
    void say(String text) {
        terminal.say(text);
    }

    /** Each primary's row is followed by its remark. */
    void draw(List<Member> primaries, Function<Member, String> remark) {
        Picture picture = new Picture(primaries);
        primaries.forEach(primary -> say("  " + picture.row(primary) + remark.apply(primary)));
    }

    void showPlan(Layout layout, List<Move> moves) {
        say("Now:");
        draw(layout.primaries(), _ -> "");
        say("Plan:");
        moves.forEach(move -> say("  move " + move));
        say("Afterwards:");
        draw(layout.primaries().stream().map(node -> Balance.after(moves, node)).toList(), _ -> "");
    }

    void warnOfAbsent(Layout layout, Nodes nodes) {
        layout.absent().forEach(node -> say("Warning: " + node.id() + " is out of reach: " + nodes.whyAbsent(node)));
    }

    void confirm() {
        ToolException.require(
                agreesInAdvance
                        || terminal.ask("Type 'yes' to go ahead:", "--cluster-yes")
                                .equals("yes"),
                "nothing was changed");
    }

    static String count(long number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
