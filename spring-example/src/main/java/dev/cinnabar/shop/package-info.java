/** An ordinary Spring Boot application on Redis. Only its test knows of Cinnabar. */
@NullMarked
package dev.cinnabar.shop;

import org.jspecify.annotations.NullMarked;
