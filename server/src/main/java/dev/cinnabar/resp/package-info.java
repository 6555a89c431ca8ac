/** Redis's wire protocol: requests in, replies out. */
@NullMarked
package dev.cinnabar.resp;

import org.jspecify.annotations.NullMarked;
