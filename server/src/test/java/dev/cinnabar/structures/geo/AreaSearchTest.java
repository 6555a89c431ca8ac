package dev.cinnabar.structures.geo;

import static java.util.Comparator.naturalOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.cinnabar.bytes.KeyHasher;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.CheckedHeap;
import dev.cinnabar.structures.sorted.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AreaSearchTest {
    private final AreaSearch search = new AreaSearch();

    @Test
    void aScoreKeepsItsPositionToWithinHalfAMeter() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 1000; i++) {
            double longitude = random.nextDouble(-180, 180);
            double latitude = random.nextDouble(-85, 85);
            double score = Geohash.score(longitude, latitude);
            assertThat(Earth.distance(longitude, latitude, Geohash.longitude(score), Geohash.latitude(score)))
                    .isCloseTo(0, within(0.5));
        }
    }

    @ParameterizedTest(name = "seed {0}")
    @CsvSource({"1, 12, 45, 0.01", "2, 0, 0, 1", "3, 180, -30, 5", "4, -70, 80, 4", "5, 0, 0, 60"})
    void findsWhatMeasuringEveryPointFinds(long seed, double longitude, double latitude, double spread) {
        SplittableRandom random = new SplittableRandom(seed);
        try (CheckedHeap heap = new CheckedHeap();
                Draft points = new Draft(heap.newAllocator(), new KeyHasher(seed)).begin()) {
            double[] scores = new double[1500];
            for (int id = 0; id < scores.length; id++) {
                scores[id] = Geohash.score(
                        Math.IEEEremainder(longitude + random.nextDouble(-spread, spread), 360),
                        latitude + random.nextDouble(-spread, spread));
                points.add(Slice.of("p" + id), scores[id]);
            }
            for (int round = 0; round < 40; round++) {
                double centre = scores[random.nextInt(scores.length)];
                double radius = random.nextDouble(spread * 200_000);
                Area area = new Area()
                        .around(Geohash.longitude(centre), Geohash.latitude(centre))
                        .circle(radius, 1);
                List<Double> inside = distancesWithin(radius, centre, scores);
                int limit = 1 + random.nextInt(inside.size());
                assertThat(distances(search.best(points.view(), area, Hits.Order.NEAREST_FIRST, Long.MAX_VALUE)))
                        .isEqualTo(inside);
                assertThat(distances(search.best(points.view(), area, Hits.Order.FURTHEST_FIRST, limit)))
                        .isEqualTo(inside.reversed().subList(0, limit));
                assertThat(distances(search.first(points.view(), area, Hits.Order.NEAREST_FIRST, limit)))
                        .hasSize(limit)
                        .isSorted();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"-1", "-Infinity", "0", "4.9E-324", "Infinity", "NaN"})
    void anyRadiusHasACover(double radius) {
        Cover cover = new Cover();
        cover.fit(new Area().around(10, 82).circle(radius, 1));
        assertThat(cover.count()).isBetween(1, 9);
    }

    private static List<Double> distancesWithin(double radius, double centre, double[] scores) {
        List<Double> inside = new ArrayList<>();
        for (double score : scores) {
            double distance = Earth.distance(
                    Geohash.longitude(centre),
                    Geohash.latitude(centre),
                    Geohash.longitude(score),
                    Geohash.latitude(score));
            if (distance <= radius) {
                inside.add(distance);
            }
        }
        inside.sort(naturalOrder());
        return inside;
    }

    private static List<Double> distances(Hits hits) {
        return IntStream.range(0, hits.size()).mapToObj(hits::distanceMeters).toList();
    }
}
