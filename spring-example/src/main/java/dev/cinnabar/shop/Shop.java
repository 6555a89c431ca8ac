package dev.cinnabar.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;

/** It serves on port 8080, and expects a server on port 6379. */
@SpringBootApplication
@EnableCaching
public class Shop {
    Shop() {}

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }
}
