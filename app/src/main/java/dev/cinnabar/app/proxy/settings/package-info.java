/** The proxy's YAML file, which is twemproxy's with some keys added. */
@NullMarked
package dev.cinnabar.app.proxy.settings;

import org.jspecify.annotations.NullMarked;
