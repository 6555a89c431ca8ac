package dev.cinnabar.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.junit.TempRedis;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(
        webEnvironment = RANDOM_PORT,
        properties = {"server.address=127.0.0.1", "logging.level.root=warn", "spring.main.banner-mode=off"})
@DirtiesContext // The application must not outlive its server.
class ShopTest {
    private static final String SESSIONS = "spring:session:sessions:";

    @TempRedis
    static Cinnabar redis;

    @DynamicPropertySource
    static void useRedis(DynamicPropertyRegistry properties) {
        properties.add("spring.data.redis.url", () -> redis.uri().toString());
    }

    @AutoClose
    private final HttpClient browser =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

    private final ConditionFactory soon = await().atMost(Duration.ofMinutes(1));

    @LocalServerPort
    private int port;

    @Test
    void aPriceIsCachedForTenMinutes(@Autowired Prices prices) throws Exception {
        assertThat(send("GET", "/prices/tea")).isEqualTo("350");
        soon.until(
                () -> redis.call("TTL", "prices::tea").integer() > 0); // Spring writes to its cache in the background.
        prices.changeInDatabase("tea", 380);

        redis.advanceClock(Duration.ofMinutes(8));
        assertThat(send("GET", "/prices/tea")).isEqualTo("350");
        redis.advanceClock(Duration.ofMinutes(3));
        assertThat(send("GET", "/prices/tea")).isEqualTo("380");
    }

    @Test
    void aRefreshEmptiesTheCache(@Autowired Prices prices) throws Exception {
        assertThat(send("GET", "/prices/cake")).isEqualTo("420");
        soon.until(() -> redis.call("EXISTS", "prices::cake").integer() == 1);
        prices.changeInDatabase("cake", 450);

        send("POST", "/prices/refresh");
        soon.until(() -> redis.call("EXISTS", "prices::cake").integer() == 0);
        assertThat(send("GET", "/prices/cake")).isEqualTo("450");
    }

    @Test
    void aCartLastsAsLongAsItsSession(@Autowired Carts carts) throws Exception {
        assertThat(send("POST", "/cart")).isEqualTo("1");
        String first = send("POST", "/sign-in");
        String second = send("POST", "/sign-in");
        assertThat(redis.call("EXISTS", SESSIONS + first).integer()).isZero();
        assertThat(redis.call("EXISTS", SESSIONS + second).integer()).isOne();
        assertThat(send("POST", "/cart")).isEqualTo("2");

        redis.advanceClock(Duration.ofMinutes(31));
        soon.until(() -> carts.abandonedItems() == 2);
        redis.advanceClock(Duration.ofMinutes(5)); // Spring keeps an expired session for that long.
        assertThat(send("POST", "/cart")).isEqualTo("1");
    }

    private String send(String method, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return browser.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }
}
