package dev.cinnabar.differential;

/** A piece of grammar, which adds random arguments, or parts of one, to a draft. */
interface Phrase {
    void addTo(Draft draft);
}
