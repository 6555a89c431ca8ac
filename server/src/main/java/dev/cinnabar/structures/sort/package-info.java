/** The working memory and the ordering of the SORT command. */
@NullMarked
package dev.cinnabar.structures.sort;

import org.jspecify.annotations.NullMarked;
