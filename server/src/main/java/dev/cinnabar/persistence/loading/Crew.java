package dev.cinnabar.persistence.loading;

import dev.cinnabar.commands.Workspace;
import java.util.function.Consumer;

/** Those who do the part of a load that needs a loop. */
interface Crew {
    /** A stripe's keys go to the member whose number is the stripe's, modulo this. */
    int size();

    void deliver(int member, Parcel parcel);

    /** Runs the task with the roaming token. */
    void roam(Consumer<Workspace> task);

    /** A command that holds every lock, and does all the work itself. */
    static Crew alone(Workspace workspace) {
        Unpacker unpacker = new Unpacker(workspace);
        return new Crew() {
            @Override
            public int size() {
                return 1;
            }

            @Override
            public void deliver(int member, Parcel parcel) {
                unpacker.unpack(parcel);
            }

            @Override
            public void roam(Consumer<Workspace> task) {
                task.accept(workspace);
            }
        };
    }
}
