package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.log.Tape;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.resp.Arguments;

/** A command for the log that a handler spells out word by word. A loop has one, so each is logged before the next. */
public final class Effect implements StringSink {
    private final Effects effects;
    final Tape words = new Tape();
    int wordCount;
    boolean removal;

    Effect(Effects effects) {
        this.effects = effects;
    }

    Effect start(boolean isRemoval) {
        words.clear();
        wordCount = 0;
        removal = isRemoval;
        return this;
    }

    public Effect add(String word) {
        wordCount++;
        words.writer().bulk(word);
        return this;
    }

    public Effect add(Slice word) {
        wordCount++;
        words.writer().bulk(word);
        return this;
    }

    public Effect add(long number) {
        bulk(number);
        return this;
    }

    public Effect add(Arguments args, int from, int to) {
        for (int index = from; index < to; index++) {
            add(args.get(index));
        }
        return this;
    }

    @Override
    public void bulk(long number) {
        wordCount++;
        words.writer().bulk(number);
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        wordCount++;
        words.writer().bulk(memory, address, length);
    }

    public void log() {
        effects.add(this);
        words.clear();
    }
}
