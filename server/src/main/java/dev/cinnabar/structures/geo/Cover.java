package dev.cinnabar.structures.geo;

import static dev.cinnabar.structures.geo.Geohash.FINEST;
import static dev.cinnabar.structures.geo.Geohash.LATITUDE;
import static dev.cinnabar.structures.geo.Geohash.LONGITUDE;

import dev.cinnabar.structures.geo.Geohash.Axis;

/**
 * The cells to search for an area: the centre's, and those of its eight neighbours that the area reaches. Clients see the
 * grid's size and the cells' order in every unsorted reply, so both are Redis's.
 */
final class Cover {
    private static final double HALF_EQUATOR_METERS = 20037726.37;

    /** Enough to choose the finest grid at any latitude. */
    private static final int MOST_DOUBLINGS = FINEST + 3;

    /** Steps east and north: the centre, the four sides, the four corners. */
    private static final int[][] STEPS = {{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

    private final Span columns = new Span(LONGITUDE);
    private final Span rows = new Span(LATITUDE);
    private final long[] cells = new long[STEPS.length];
    private int count;
    private int bits;

    void fit(Area area) {
        columns.set(area.longitude(), area.halfWidthDegrees());
        rows.set(area.latitude(), area.halfHeightDegrees());
        bits = estimateBits(area);
        if (bits > 1 && (columns.passesNeighbours(bits) || rows.passesNeighbours(bits))) {
            bits--;
        }
        count = 0;
        for (int[] step : STEPS) {
            if (columns.reaches(step[0], bits) && rows.reaches(step[1], bits)) {
                long cell = Geohash.interleave(columns.cell(step[0], bits), rows.cell(step[1], bits));
                // On the coarsest grid, opposite neighbours are one cell.
                if (count < 2 || cell != cells[count - 1]) {
                    cells[count++] = cell;
                }
            }
        }
    }

    int count() {
        return count;
    }

    double firstScore(int index) {
        return (double) (cells[index] << (2 * (FINEST - bits)));
    }

    /** The first score after the cell. */
    double endScore(int index) {
        return (double) ((cells[index] + 1) << (2 * (FINEST - bits)));
    }

    private static int estimateBits(Area area) {
        int doublings = 0;
        for (double reach = area.reachMeters(); reach < HALF_EQUATOR_METERS && doublings < MOST_DOUBLINGS; reach *= 2) {
            doublings++;
        }
        double latitude = Math.abs(area.latitude());
        int narrowing = latitude > 80 ? 2 : latitude > 66 ? 1 : 0;
        return Math.clamp(doublings - 1L - narrowing, 1, FINEST);
    }

    /** The area's extent along one axis. A step is -1, 0 or 1 cell from the centre's. */
    private static final class Span {
        private final Axis axis;
        private double centre;
        private double low;
        private double high;

        Span(Axis axis) {
            this.axis = axis;
        }

        void set(double middle, double halfExtent) {
            centre = middle;
            low = middle - halfExtent;
            high = middle + halfExtent;
        }

        long cell(int step, int bits) {
            long cell = axis.cellOf(centre, bits);
            return step == 0 ? cell : (cell + step) & ((1L << bits) - 1);
        }

        boolean passesNeighbours(int bits) {
            return axis.edge(cell(1, bits) + 1, bits) < high || axis.edge(cell(-1, bits), bits) > low;
        }

        boolean reaches(int step, int bits) {
            if (step == 0 || bits == 1) {
                return true;
            }
            long cell = cell(0, bits);
            return step < 0 ? axis.edge(cell, bits) >= low : axis.edge(cell + 1, bits) <= high;
        }
    }
}
