package dev.cinnabar.structures.geo;

/** A reusable circle or box around a position. Set the centre, then the shape. */
public final class Area {
    /** Degrees added to the quick bounds, to be clear of any rounding. About ten centimeters. */
    private static final double MARGIN = 1e-6;

    private double longitude;
    private double latitude;
    private boolean isBox;
    private double halfWidthMeters;
    private double halfHeightMeters;
    private double reachMeters;

    // No point inside is further from the centre, in degrees.
    private double longitudeBound;
    private double latitudeBound;

    public Area around(double longitude, double latitude) {
        this.longitude = longitude;
        this.latitude = latitude;
        return this;
    }

    public Area circle(double radius, double metersPerUnit) {
        isBox = false;
        reachMeters = radius * metersPerUnit;
        return extend(reachMeters, reachMeters);
    }

    public Area box(double width, double height, double metersPerUnit) {
        isBox = true;
        reachMeters = Math.sqrt((width / 2) * (width / 2) + (height / 2) * (height / 2)) * metersPerUnit;
        return extend(width / 2 * metersPerUnit, height / 2 * metersPerUnit);
    }

    double longitude() {
        return longitude;
    }

    double latitude() {
        return latitude;
    }

    /** From the centre to the furthest point. */
    double reachMeters() {
        return reachMeters;
    }

    double halfHeightDegrees() {
        return Earth.degrees(halfHeightMeters / Earth.RADIUS_METERS);
    }

    /** Along the edge that is nearer to a pole. Meaningless, and maybe negative, if that edge passes the pole. */
    double halfWidthDegrees() {
        return Earth.degrees(halfWidthMeters / Earth.RADIUS_METERS / Math.cos(Earth.radians(polarEdge())));
    }

    /** The meters from the centre to the position with this score, or -1 if it is outside. */
    double distanceIfInside(double score) {
        double pointLatitude = Geohash.latitude(score);
        double pointLongitude = Geohash.longitude(score);
        double across = Math.abs(pointLongitude - longitude);
        if (Math.abs(pointLatitude - latitude) > latitudeBound
                || (across > longitudeBound && 360 - across > longitudeBound)
                || (isBox && isOutsideBox(pointLongitude, pointLatitude))) {
            return -1;
        }
        double distance = Earth.distance(longitude, latitude, pointLongitude, pointLatitude);
        return !isBox && distance > reachMeters ? -1 : distance;
    }

    private boolean isOutsideBox(double pointLongitude, double pointLatitude) {
        return Earth.alongMeridian(pointLatitude, latitude) > halfHeightMeters
                || Earth.distance(pointLongitude, pointLatitude, longitude, pointLatitude) > halfWidthMeters;
    }

    /** The haversine of a distance is at least that of its longitudes, times the square of the smallest cosine in play. */
    private Area extend(double halfWidth, double halfHeight) {
        halfWidthMeters = halfWidth;
        halfHeightMeters = halfHeight;
        latitudeBound = halfHeightDegrees() + MARGIN;
        double sine = halfWidth / (2 * Earth.RADIUS_METERS) / Math.cos(Earth.radians(polarEdge()));
        longitudeBound = polarEdge() < 89 && sine < 0.9 ? Earth.degrees(2 * Math.asin(sine)) + MARGIN : 360;
        return this;
    }

    private double polarEdge() {
        return Math.abs(latitude) + halfHeightDegrees();
    }
}
