/** The benchmark that sets every data command beside another server's. */
@NullMarked
package dev.cinnabar.bench;

import org.jspecify.annotations.NullMarked;
