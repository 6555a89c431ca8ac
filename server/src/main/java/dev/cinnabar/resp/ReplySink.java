package dev.cinnabar.resp;

import dev.cinnabar.memory.Loans.Loan;

/** Where a {@link ReplyWriter}'s bytes go. */
@FunctionalInterface
public interface ReplySink {
    /** Takes a copy of the first {@code length} bytes. Returns false once nobody will read any more. */
    boolean accept(byte[] bytes, int length);

    /** A sink that can read a large value where it is stored. */
    interface Borrowing extends ReplySink {
        /** As the other {@code accept}. The sink ends the loan. */
        boolean accept(Loan loan);
    }
}
