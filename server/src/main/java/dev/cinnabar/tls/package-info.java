/** TLS for every kind of link, as the {@code tls-*} settings describe it. */
@NullMarked
package dev.cinnabar.tls;

import org.jspecify.annotations.NullMarked;
