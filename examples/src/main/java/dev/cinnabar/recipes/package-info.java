/** Common uses of Redis, each in one class that needs only Jedis and can be copied into an application. */
@NullMarked
package dev.cinnabar.recipes;

import org.jspecify.annotations.NullMarked;
