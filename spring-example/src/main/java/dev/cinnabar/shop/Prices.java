package dev.cinnabar.shop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Prices in cents, which are cached. The map stands for a slow database that other programs change. */
@RestController
class Prices {
    private final Map<String, Integer> database = new ConcurrentHashMap<>(Map.of("tea", 350, "cake", 420));

    @GetMapping("/prices/{item}")
    @Cacheable("prices")
    public int priceOf(@PathVariable("item") String item) {
        Integer cents = database.get(item);
        if (cents == null) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND);
        }
        return cents;
    }

    @PostMapping("/prices/refresh")
    @CacheEvict(cacheNames = "prices", allEntries = true)
    public void refresh() {}

    public void changeInDatabase(String item, int cents) {
        database.put(item, cents);
    }
}
