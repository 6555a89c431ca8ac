package dev.cinnabar.structures.geo;

/** Distances in meters on the sphere that Redis takes the Earth for. The order of operations decides the last digits. */
public final class Earth {
    static final double RADIUS_METERS = 6372797.560856;

    private static final double DEGREE = Math.PI / 180;

    private Earth() {}

    /** By the haversine formula. */
    public static double distance(double longitude1, double latitude1, double longitude2, double latitude2) {
        double across = Math.sin((radians(longitude2) - radians(longitude1)) / 2);
        if (across == 0) {
            return alongMeridian(latitude1, latitude2);
        }
        double along = Math.sin((radians(latitude2) - radians(latitude1)) / 2);
        double haversine =
                along * along + Math.cos(radians(latitude1)) * Math.cos(radians(latitude2)) * across * across;
        return 2 * RADIUS_METERS * Math.asin(Math.sqrt(haversine));
    }

    static double alongMeridian(double latitude1, double latitude2) {
        return RADIUS_METERS * Math.abs(radians(latitude2) - radians(latitude1));
    }

    static double radians(double degrees) {
        return degrees * DEGREE;
    }

    static double degrees(double radians) {
        return radians / DEGREE;
    }
}
