/** Files, as persistence needs them: a narrow interface that tests can replace with a disk that fails. */
@NullMarked
package dev.cinnabar.disk;

import org.jspecify.annotations.NullMarked;
