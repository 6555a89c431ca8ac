package dev.cinnabar.commands.geo;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.geo.Geohash;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Reads the positions and units in GEO commands. */
final class GeoArguments {
    private GeoArguments() {}

    static void checkPosition(double longitude, double latitude) {
        if (!Geohash.covers(longitude, latitude)) {
            throw new CommandException("ERR invalid longitude,latitude pair " + text(longitude) + "," + text(latitude));
        }
    }

    static double metersPerUnit(Slice unit) {
        if (unit.is("KM")) {
            return 1000;
        }
        if (unit.is("M")) {
            return 1;
        }
        if (unit.is("MI")) {
            return 1609.34;
        }
        if (unit.is("FT")) {
            return 0.3048;
        }
        throw new CommandException("ERR unsupported unit provided. please use M, KM, FT, MI");
    }

    /** As C's {@code %f}. */
    private static String text(double degrees) {
        String sign = Math.copySign(1, degrees) < 0 ? "-" : "";
        return Double.isInfinite(degrees)
                ? sign + "inf"
                : sign
                        + new BigDecimal(Math.abs(degrees))
                                .setScale(6, RoundingMode.HALF_EVEN)
                                .toPlainString();
    }
}
