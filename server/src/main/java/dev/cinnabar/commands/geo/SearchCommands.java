package dev.cinnabar.commands.geo;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declaration;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.geo.SearchRequest.Grammar;
import dev.cinnabar.commands.sortedsets.SortedSets;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.geo.AreaSearch;
import dev.cinnabar.structures.geo.Hits;
import dev.cinnabar.structures.sorted.Draft;
import dev.cinnabar.structures.sorted.SortedSet;

/** Commands that find the members within a circle or a box. */
public final class SearchCommands {
    private static final Event GEORADIUSSTORE = new Event(Flag.SORTED_SET, "georadiusstore");
    private static final Event GEOSEARCHSTORE = new Event(Flag.SORTED_SET, "geosearchstore");

    private static final String UNIT = "<M | KM | FT | MI>";
    private static final String EXTRAS = " [WITHCOORD] [WITHDIST] [WITHHASH]";
    private static final String RADIUS = " radius:double " + UNIT + EXTRAS + " [COUNT count:int [ANY]] [ASC | DESC]";
    private static final String STORE = " [STORE storekey:key | STOREDIST storedistkey:key]";
    private static final String AREA = " <FROMMEMBER member | FROMLONLAT longitude:double latitude:double>"
            + " <BYRADIUS radius:double " + UNIT + " | BYBOX width:double height:double " + UNIT + ">"
            + " [ASC | DESC] [COUNT count:int [ANY]]";

    private final SortedSets sets;
    private final SearchRequest request = new SearchRequest();
    private final AreaSearch search = new AreaSearch();
    private final GeoReplies replies = new GeoReplies();

    private SearchCommands(Workspace workspace) {
        sets = new SortedSets(workspace);
    }

    public static void declare(Declarations all) {
        Family<SearchCommands> family = all.family("geo", SearchCommands::new, Category.GEO);
        reading(family.add("geosearch", -7, (self, call) -> self.inArea(call, 1, Grammar.SEARCH)))
                .since("6.2.0")
                .syntax("key" + AREA + EXTRAS)
                .summary("Returns the members within a circle or a box.");
        family.add("geosearchstore", -8, (self, call) -> self.inArea(call, 2, Grammar.SEARCH_AND_STORE))
                .flags(WRITE, DENYOOM)
                .key(1, OW, UPDATE)
                .key(2, RO, ACCESS)
                .since("6.2.0")
                .syntax("destination:key source:key" + AREA + " [STOREDIST]")
                .summary("Stores the members within a circle or a box.");
        storing(family.add("georadius", -6, (self, call) -> self.aroundPosition(call, Grammar.RADIUS)), 6)
                .syntax("key longitude:double latitude:double" + RADIUS + STORE)
                .deprecated("6.2.0", "GEOSEARCH or GEOSEARCHSTORE")
                .summary("Returns or stores the members near a position.");
        storing(family.add("georadiusbymember", -5, (self, call) -> self.aroundMember(call, Grammar.RADIUS)), 5)
                .syntax("key member" + RADIUS + STORE)
                .deprecated("6.2.0", "GEOSEARCH or GEOSEARCHSTORE")
                .summary("Returns or stores the members near another.");
        reading(family.add("georadius_ro", -6, (self, call) -> self.aroundPosition(call, Grammar.RADIUS_READ_ONLY)))
                .since("3.2.10")
                .syntax("key longitude:double latitude:double" + RADIUS)
                .deprecated("6.2.0", "GEOSEARCH")
                .summary("Returns the members near a position.");
        reading(family.add(
                        "georadiusbymember_ro", -5, (self, call) -> self.aroundMember(call, Grammar.RADIUS_READ_ONLY)))
                .since("3.2.10")
                .syntax("key member" + RADIUS)
                .deprecated("6.2.0", "GEOSEARCH")
                .summary("Returns the members near another.");
    }

    private static Declaration reading(Declaration command) {
        return command.flags(READONLY).key(1, RO, ACCESS);
    }

    private static Declaration storing(Declaration command, int firstOption) {
        KeySpec.Extent oneKey = new KeySpec.Range(0, 1, 0);
        return command.flags(WRITE, DENYOOM)
                .key(1, RO, ACCESS)
                .keys(new KeySpec(new KeySpec.Keyword("STORE", firstOption), oneKey, OW, UPDATE))
                .keys(new KeySpec(new KeySpec.Keyword("STOREDIST", firstOption), oneKey, OW, UPDATE))
                .since("3.2.0");
    }

    private void inArea(Call call, int source, Grammar grammar) {
        SortedSet set = sets.read(call.args().get(source));
        request.begin().takeOptions(call.args(), source + 1, grammar, set);
        answer(call, set, GEOSEARCHSTORE);
    }

    private void aroundPosition(Call call, Grammar grammar) {
        SortedSet set = sets.read(call.args().get(1));
        request.begin().centreOnPosition(call.args(), 2);
        request.takeRadius(call.args(), 4);
        request.takeOptions(call.args(), 6, grammar, set);
        answer(call, set, GEORADIUSSTORE);
    }

    private void aroundMember(Call call, Grammar grammar) {
        SortedSet set = sets.read(call.args().get(1));
        request.begin().centreOnMember(set, call.args().get(2));
        if (set.size() > 0) { // For a missing key, Redis does not look at the radius.
            request.takeRadius(call.args(), 3);
        }
        request.takeOptions(call.args(), 5, grammar, set);
        answer(call, set, GEORADIUSSTORE);
    }

    private void answer(Call call, SortedSet set, Event stored) {
        Hits hits = request.run(search, set);
        if (request.destination == SearchRequest.NO_DESTINATION) {
            list(call.reply(), set, hits);
        } else {
            call.reply().integer(store(call.args().get(request.destination), set, hits, stored));
        }
        hits.clear();
    }

    private void list(ReplyWriter reply, SortedSet set, Hits hits) {
        reply.array(hits.size());
        for (int i = 0; i < hits.size(); i++) {
            long entry = hits.entry(i);
            if (request.extras() > 0) {
                reply.array(1L + request.extras());
            }
            sets.replyMember(reply, entry);
            if (request.withDistance) {
                replies.distance(reply, hits.distanceMeters(i) / request.metersPerUnit);
            }
            if (request.withHash) {
                reply.integer((long) set.score(entry));
            }
            if (request.withPosition) {
                replies.position(reply, set.score(entry));
            }
        }
    }

    private long store(Slice key, SortedSet set, Hits hits, Event event) {
        try (Draft draft = sets.draft().begin()) {
            for (int i = 0; i < hits.size(); i++) {
                long entry = hits.entry(i);
                double distance = hits.distanceMeters(i) / request.metersPerUnit;
                draft.add(set.member(entry), request.storesDistance ? distance : set.score(entry));
            }
            return sets.store(key, draft, event);
        }
    }
}
