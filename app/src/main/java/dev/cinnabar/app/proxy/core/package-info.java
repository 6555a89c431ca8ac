/** The proxy's loops, clients and links to servers, whatever the protocol. */
@NullMarked
package dev.cinnabar.app.proxy.core;

import org.jspecify.annotations.NullMarked;
