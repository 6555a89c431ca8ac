package dev.cinnabar.commands.geo;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.RW;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.sortedsets.Addition;
import dev.cinnabar.commands.sortedsets.SortedSets;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.geo.Earth;
import dev.cinnabar.structures.geo.Geohash;
import dev.cinnabar.structures.sorted.SortedSet;
import java.util.function.Consumer;

/** Commands that set or read the positions of named members. */
public final class PositionCommands {
    private final SortedSets sets;
    private final Addition addition;
    private final GeoReplies replies = new GeoReplies();

    @FunctionalInterface
    private interface Description {
        void write(GeoReplies replies, ReplyWriter reply, double score);
    }

    private PositionCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
        addition = new Addition(sets);
    }

    public static void declare(Declarations all) {
        Family<PositionCommands> family = all.family("geo", PositionCommands::new, Category.GEO);
        family.add("geoadd", -5, PositionCommands::geoadd)
                .flags(WRITE, DENYOOM)
                .key(1, RW, UPDATE)
                .member(4)
                .since("3.2.0")
                .syntax("key [NX | XX] [CH] (longitude:double latitude:double member)...")
                .summary("Adds members at positions, or moves them.");
        lookup(family.add(
                        "geopos", -2, (self, call) -> self.describe(call, GeoReplies::position, ReplyWriter::nilArray)))
                .syntax("key [member...]")
                .summary("Returns the longitude and latitude of members.");
        lookup(family.add("geohash", -2, (self, call) -> self.describe(call, GeoReplies::geohash, ReplyWriter::nil)))
                .syntax("key [member...]")
                .summary("Returns the positions of members as standard geohashes.");
        lookup(family.add("geodist", -4, PositionCommands::geodist))
                .brief()
                .syntax("key member1 member2 [M | KM | FT | MI]")
                .summary("Returns the distance between two members.");
    }

    private static Declaration lookup(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS).member(2).since("3.2.0");
    }

    private void geoadd(Call call) {
        Arguments args = call.args();
        addition.begin();
        int first = 2;
        while (first < args.count() && addition.takeOption(args.get(first))) {
            first++;
        }
        if (first == args.count() || (args.count() - first) % 3 != 0 || addition.excludesEveryMember()) {
            throw CommandException.syntax();
        }
        for (int index = first; index < args.count(); index += 3) {
            double longitude = args.real(index);
            double latitude = args.real(index + 1);
            GeoArguments.checkPosition(longitude, latitude);
            addition.takeScore(Geohash.score(longitude, latitude));
        }
        addition.apply(call, first + 2, 3);
    }

    private void describe(Call call, Description present, Consumer<ReplyWriter> absent) {
        Arguments args = call.args();
        SortedSet set = sets.read(args.get(1));
        call.reply().array(args.count() - 2);
        for (int index = 2; index < args.count(); index++) {
            long entry = set.find(args.get(index));
            if (entry == NULL) {
                absent.accept(call.reply());
            } else {
                present.write(replies, call.reply(), set.score(entry));
            }
        }
    }

    private void geodist(Call call) {
        Arguments args = call.args();
        if (args.count() > 5) {
            throw CommandException.syntax();
        }
        double metersPerUnit = args.count() == 5 ? GeoArguments.metersPerUnit(args.get(4)) : 1;
        SortedSet set = sets.read(args.get(1));
        long first = set.find(args.get(2));
        long second = set.find(args.get(3));
        if (first == NULL || second == NULL) {
            call.reply().nil();
            return;
        }
        double from = set.score(first);
        double to = set.score(second);
        double meters = Earth.distance(
                Geohash.longitude(from), Geohash.latitude(from), Geohash.longitude(to), Geohash.latitude(to));
        replies.distance(call.reply(), meters / metersPerUnit);
    }
}
