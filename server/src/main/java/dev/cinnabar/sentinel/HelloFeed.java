package dev.cinnabar.sentinel;

/** A subscription to the channel of a server on which the sentinels that watch it greet each other. */
final class HelloFeed implements Link.Owner {
    /** Our own greetings come back too, so a silence of this many periods means that the link is dead. */
    private static final int SILENT_PERIODS = 3;

    final Link link;
    private final Member member;
    private final Sentinel sentinel;
    private boolean subscribed;
    private long heardAt;

    HelloFeed(Member member) {
        this.member = member;
        sentinel = member.sentinel;
        link = new Link(sentinel, member.address, this);
    }

    boolean isSubscribed() {
        return subscribed;
    }

    void poll() {
        if (sentinel.clock.since(heardAt) > SILENT_PERIODS * sentinel.period(Option.PUBLISH_PERIOD)) {
            link.renew();
        }
        link.poll(sentinel.period(Option.PING_PERIOD));
    }

    @Override
    public void opened() {
        member.introduce(link, "pubsub");
        link.send(this::confirmed, member.group.command("SUBSCRIBE"), Hello.CHANNEL);
    }

    @Override
    public void lost() {
        subscribed = false;
    }

    @Override
    public void pushed(Reply reply) {
        heardAt = sentinel.clock.now();
        if (reply.items().size() == 3 && reply.items().getFirst().text().equals("message")) {
            sentinel.gossip.hear(reply.items().getLast().text());
        }
    }

    private void confirmed(Reply reply) {
        subscribed = true;
        if (reply.isError()) {
            link.drop();
        }
    }
}
