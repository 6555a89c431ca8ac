package dev.cinnabar.persistence.loading;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.keyspace.Guard;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Every loop unpacks the keys of its own stripes, as background work. So they share no lock, and go on answering. */
final class AllLoops implements Crew {
    private record Member(Workspace workspace, Unpacker unpacker, Queue<Parcel> parcels) {}

    private final Server server;
    private final List<Member> members;

    AllLoops(Server server) {
        this.server = server;
        members = server.workspaces().stream()
                .map(workspace -> new Member(workspace, new Unpacker(workspace), new ConcurrentLinkedQueue<>()))
                .toList();
    }

    @Override
    public int size() {
        return members.size();
    }

    @Override
    public void deliver(int member, Parcel parcel) {
        members.get(member).parcels.add(parcel);
        members.get(member).workspace.loop().execute(() -> {});
    }

    @Override
    public void roam(Consumer<Workspace> task) {
        server.roam(task);
    }

    boolean hasWorkFor(int loop) {
        return !members.get(loop).parcels.isEmpty();
    }

    /** Unpacks one parcel, unless a stripe is locked. The loop releases its locks afterwards. */
    void step(int loop) {
        Member member = members.get(loop);
        for (int stripe = loop; stripe < server.store().stripes().count(); stripe += members.size()) {
            if (!member.workspace.keys().guard().tryLock(stripe)) {
                Guard.yieldCore();
                return;
            }
        }
        member.unpacker.unpack(member.parcels.remove());
    }
}
