package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.log.Tape;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ReplyWriter;

/**
 * A command for the log that a handler spells out word by word. A loop has one, so each is logged before the next starts.
 * While the log is off, it does nothing.
 */
public final class Effect implements StringSink {
    private final Effects effects;
    final Tape words;
    int wordCount;
    boolean removal;
    private boolean on;

    Effect(Effects effects, Tape words) {
        this.effects = effects;
        this.words = words;
    }

    Effect start(boolean isRemoval) {
        on = effects.isOn();
        if (on) {
            words.clear();
            wordCount = 0;
            removal = isRemoval;
        }
        return this;
    }

    public Effect add(String word) {
        if (on) {
            next().bulk(word);
        }
        return this;
    }

    public Effect add(Slice word) {
        if (on) {
            next().bulk(word);
        }
        return this;
    }

    public Effect add(long number) {
        bulk(number);
        return this;
    }

    public Effect add(Arguments args, int from, int to) {
        for (int index = from; on && index < to; index++) {
            add(args.get(index));
        }
        return this;
    }

    @Override
    public void bulk(long number) {
        if (on) {
            next().bulk(number);
        }
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        if (on) {
            next().bulk(memory, address, length);
        }
    }

    public void log() {
        if (on) {
            effects.add(this);
            words.clear();
        }
    }

    private ReplyWriter next() {
        wordCount++;
        return words.writer();
    }
}
