package dev.cinnabar.commands.geo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The digits that are expected here are those that Redis 8.8 gave. */
class GeoCommandsTest {
    private final TestServer server = new TestServer();
    private final RespClient client = server.connect();

    @BeforeEach
    void fill() {
        expect("GEOADD g 4.35 50.85 centre 4.40 50.90 north 0 0 zero", ":3");
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void describesMembers() {
        expect("GEOPOS g centre none", "[[4.3499985337257385, 50.85000056945751], *nil]");
        expect("GEOHASH g centre zero none", "[u1516bzwdr0, s0000000000, nil]");
        expect("GEODIST g centre north", "6576.0123");
        expect("GEODIST g centre north km", "6.5760");
        expect("GEODIST g centre none", "nil");
    }

    @Test
    void anyScoreReadsAsAPosition() {
        expect("ZADD g -5 negative inf infinite", ":2");
        expect("GEOPOS g negative infinite", "[[180, 85.05112878], [-179.99999731779099, -85.05112751263943]]");
    }

    @Test
    void refusesAPositionOffTheMapBeforeAnyChange() {
        expect("GEOADD g 1 1 fine 181 0 off", "-ERR invalid longitude,latitude pair 181.000000,0.000000");
        expect("ZCARD g", ":3");
    }

    @Test
    void searchesCirclesAndBoxes() {
        expect("GEOSEARCH g FROMMEMBER centre BYRADIUS 7 km DESC WITHDIST", "[[north, 6.5760], [centre, 0.0000]]");
        expect("GEOSEARCH g FROMLONLAT 4.35 50.85 BYBOX 6 20 km", "[centre]");
        expect("GEOSEARCH g FROMMEMBER centre BYRADIUS inf km", "[zero, centre, north]");
        expect("GEORADIUS_RO g 1 1 9000 km COUNT 1 WITHHASH", "[[zero, :3377699720527872]]");
        expect("GEOSEARCH g FROMMEMBER none BYRADIUS 1 m", "-ERR could not decode requested zset member");
        expect("GEOSEARCH none FROMMEMBER none BYRADIUS 1 m", "[]");
    }

    @Test
    void storesPositionsOrDistances() {
        expect("GEORADIUSBYMEMBER g north 7 km STOREDIST near", ":2");
        expect("ZRANGE near 6.57 6.58 BYSCORE", "[centre]");
        expect("GEOSEARCHSTORE g g FROMMEMBER north BYRADIUS 1 km", ":1");
        expect("ZRANGE g 0 -1 WITHSCORES", "[north, 3665379118021514]");
        expect("GEOSEARCHSTORE near none FROMLONLAT 0 0 BYRADIUS 1 km", ":0");
        expect("EXISTS near", ":0");
    }

    @Test
    void aRefusedRadiusDoesNotReachTheNextSearch() {
        expect("GEORADIUSBYMEMBER g centre 0 m", "[centre]");
        expect("GEORADIUSBYMEMBER g centre -1 m", "-ERR radius cannot be negative");
        expect("GEORADIUSBYMEMBER none centre 1 m", "[]");
    }

    private void expect(String command, String reply) {
        assertThat(client.ask(command)).as(command).isEqualTo(reply);
    }
}
