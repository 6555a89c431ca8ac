package dev.cinnabar.commands.geo;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.geo.Area;
import dev.cinnabar.structures.geo.AreaSearch;
import dev.cinnabar.structures.geo.Geohash;
import dev.cinnabar.structures.geo.Hits;
import dev.cinnabar.structures.geo.Hits.Order;
import dev.cinnabar.structures.sorted.SortedSet;

/** The arguments of one search by position, in any of the six commands' grammars. Reusable. */
final class SearchRequest {
    enum Grammar {
        RADIUS,
        RADIUS_READ_ONLY,
        SEARCH,
        SEARCH_AND_STORE;

        boolean namesArea() {
            return this == SEARCH || this == SEARCH_AND_STORE;
        }
    }

    private enum Centre {
        UNSET,
        MEMBER,
        POSITION
    }

    private enum Shape {
        UNSET,
        CIRCLE,
        BOX
    }

    static final int NO_DESTINATION = 0;
    private static final long UNLIMITED = Long.MAX_VALUE;

    private final Area area = new Area();
    private Centre centre = Centre.UNSET;
    private Shape shape = Shape.UNSET;
    private double longitude;
    private double latitude;
    private double width;
    private double height;
    private Order order = Order.AS_FOUND;
    private boolean hasLimit;
    private long limit;
    private boolean takesAny;

    double metersPerUnit;
    boolean withDistance;
    boolean withHash;
    boolean withPosition;
    boolean storesDistance;

    /** The index of the argument that names it. */
    int destination;

    /** A search of a missing key may name no centre and no radius, and must not inherit those of a refused request. */
    SearchRequest begin() {
        longitude = latitude = width = height = 0;
        metersPerUnit = 1;
        centre = Centre.UNSET;
        shape = Shape.UNSET;
        order = Order.AS_FOUND;
        limit = UNLIMITED;
        destination = NO_DESTINATION;
        hasLimit = takesAny = withDistance = withHash = withPosition = storesDistance = false;
        return this;
    }

    void centreOnPosition(Arguments args, int at) {
        longitude = args.real(at);
        latitude = args.real(at + 1);
        GeoArguments.checkPosition(longitude, latitude);
        centre = Centre.POSITION;
    }

    /** A missing key has no member to find, which is no error. */
    void centreOnMember(SortedSet set, Slice member) {
        centre = Centre.MEMBER;
        long entry = set.find(member);
        if (entry != NULL) {
            longitude = Geohash.longitude(set.score(entry));
            latitude = Geohash.latitude(set.score(entry));
        } else if (set.size() > 0) {
            throw new CommandException("ERR could not decode requested zset member");
        }
    }

    void takeRadius(Arguments args, int at) {
        width = length(args.get(at), "radius");
        if (width < 0) {
            throw new CommandException("ERR radius cannot be negative");
        }
        metersPerUnit = GeoArguments.metersPerUnit(args.get(at + 1));
        shape = Shape.CIRCLE;
    }

    void takeOptions(Arguments args, int from, Grammar grammar, SortedSet set) {
        if (grammar == Grammar.SEARCH_AND_STORE) {
            destination = 1;
        }
        for (int at = from, taken; at < args.count(); at += taken) {
            taken = takeReplyOption(args, at);
            if (taken == 0) {
                taken = takeStoreOption(args, at, grammar);
            }
            if (taken == 0 && grammar.namesArea()) {
                taken = takeAreaOption(args, at, set);
            }
            if (taken == 0) {
                throw CommandException.syntax();
            }
        }
        check(args, grammar);
    }

    int extras() {
        return (withDistance ? 1 : 0) + (withHash ? 1 : 0) + (withPosition ? 1 : 0);
    }

    Hits run(AreaSearch search, SortedSet set) {
        area.around(longitude, latitude);
        if (shape == Shape.BOX) {
            area.box(width, height, metersPerUnit);
        } else {
            area.circle(width, metersPerUnit);
        }
        if (takesAny || !hasLimit) {
            return search.first(set, area, order, limit);
        }
        return search.best(set, area, order == Order.AS_FOUND ? Order.NEAREST_FIRST : order, limit);
    }

    /** Returns the number of arguments taken, as do the next two. */
    private int takeReplyOption(Arguments args, int at) {
        Slice word = args.get(at);
        if (word.is("COUNT") && at + 1 < args.count()) {
            limit = args.integer(at + 1);
            if (limit <= 0) {
                throw new CommandException("ERR COUNT must be > 0");
            }
            hasLimit = true;
            return 2;
        }
        if (word.is("ASC")) {
            order = Order.NEAREST_FIRST;
        } else if (word.is("DESC")) {
            order = Order.FURTHEST_FIRST;
        } else if (word.is("ANY")) {
            takesAny = true;
        } else if (word.is("WITHDIST")) {
            withDistance = true;
        } else if (word.is("WITHHASH")) {
            withHash = true;
        } else if (word.is("WITHCOORD")) {
            withPosition = true;
        } else {
            return 0;
        }
        return 1;
    }

    private int takeStoreOption(Arguments args, int at, Grammar grammar) {
        boolean distances = args.is(at, "STOREDIST");
        if (grammar == Grammar.SEARCH_AND_STORE && distances) {
            storesDistance = true;
            return 1;
        }
        if (grammar == Grammar.RADIUS && (distances || args.is(at, "STORE")) && at + 1 < args.count()) {
            storesDistance = distances;
            destination = at + 1;
            return 2;
        }
        return 0;
    }

    private int takeAreaOption(Arguments args, int at, SortedSet set) {
        int following = args.count() - at - 1;
        if (args.is(at, "FROMMEMBER") && following >= 1 && centre != Centre.POSITION) {
            centreOnMember(set, args.get(at + 1));
            return 2;
        }
        if (args.is(at, "FROMLONLAT") && following >= 2 && centre != Centre.MEMBER) {
            centreOnPosition(args, at + 1);
            return 3;
        }
        if (args.is(at, "BYRADIUS") && following >= 2 && shape != Shape.BOX) {
            takeRadius(args, at + 1);
            return 3;
        }
        if (args.is(at, "BYBOX") && following >= 3 && shape != Shape.CIRCLE) {
            takeBox(args, at + 1);
            return 4;
        }
        return 0;
    }

    private void takeBox(Arguments args, int at) {
        width = length(args.get(at), "width");
        height = length(args.get(at + 1), "height");
        if (width < 0 || height < 0) {
            throw new CommandException("ERR height or width cannot be negative");
        }
        metersPerUnit = GeoArguments.metersPerUnit(args.get(at + 2));
        shape = Shape.BOX;
    }

    private void check(Arguments args, Grammar grammar) {
        if (destination != NO_DESTINATION && extras() > 0) {
            String storing = grammar == Grammar.RADIUS ? "STORE option in GEORADIUS" : "GEOSEARCHSTORE";
            throw new CommandException(
                    "ERR " + storing + " is not compatible with WITHDIST, WITHHASH and WITHCOORD options");
        }
        if (grammar.namesArea() && (centre == Centre.UNSET || shape == Shape.UNSET)) {
            String missing = centre == Centre.UNSET ? "FROMMEMBER or FROMLONLAT" : "BYRADIUS and BYBOX";
            throw new CommandException("ERR exactly one of " + missing + " can be specified for " + args.text(0));
        }
        if (takesAny && !hasLimit) {
            throw new CommandException("ERR the ANY argument requires COUNT argument");
        }
    }

    private static double length(Slice text, String what) {
        double length = Doubles.parse(text);
        if (Double.isNaN(length)) {
            throw new CommandException("ERR need numeric " + what);
        }
        return length;
    }
}
