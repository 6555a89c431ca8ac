package dev.cinnabar.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.IoEvent;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoHandle;
import java.nio.channels.SelectableChannel;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The right to use one loop's state. The loop's thread holds it always, except while it waits for its sockets. A thread of the
 * host program may then borrow it, and run a command without waking anybody.
 *
 * <p>Only an NIO loop has one. Netty waits and handles what has arrived in a single call, so the baton is put down around that
 * call and taken up before the first event.
 */
final class Baton {
    /** A loop that keeps the baton for longer is in a long command, and is better sent a request. */
    private static final long PATIENCE_MILLIS = 1;

    /** Fair, so that neither a busy loop nor a busy guest starves the other. */
    private final ReentrantLock baton = new ReentrantLock(true);

    /** Guests queue here first, unfairly, as fairness among them would cost a switch of threads for each command. */
    private final ReentrantLock guests = new ReentrantLock();

    IoHandlerFactory around(IoHandlerFactory nio) {
        return executor -> new Handler(nio.newHandler(executor));
    }

    boolean tryBorrow() throws InterruptedException {
        boolean borrowed = false;
        guests.lockInterruptibly();
        try {
            borrowed = baton.tryLock(PATIENCE_MILLIS, MILLISECONDS);
            return borrowed;
        } finally {
            if (!borrowed) {
                guests.unlock();
            }
        }
    }

    void giveBack() {
        baton.unlock();
        guests.unlock();
    }

    @SuppressWarnings("LockNotBeforeTry") // A loop that has ended keeps it for good.
    private void takeUp() {
        if (!baton.isHeldByCurrentThread()) {
            baton.lock();
        }
    }

    private final class Handler implements IoHandler {
        private final IoHandler nio;

        Handler(IoHandler nio) {
            this.nio = nio;
        }

        @Override
        public int run(IoHandlerContext context) {
            if (baton.isHeldByCurrentThread()) {
                baton.unlock();
            }
            try {
                return nio.run(context);
            } finally {
                takeUp();
            }
        }

        @Override
        public IoRegistration register(IoHandle handle) throws Exception {
            return nio.register(new Handle((NioIoHandle) handle));
        }

        @Override
        public void initialize() {
            nio.initialize();
        }

        @Override
        public void prepareToDestroy() {
            nio.prepareToDestroy();
        }

        @Override
        public void destroy() {
            nio.destroy();
        }

        @Override
        public void wakeup() {
            nio.wakeup();
        }

        @Override
        public boolean isCompatible(Class<? extends IoHandle> type) {
            return nio.isCompatible(type);
        }
    }

    @SuppressWarnings("try") // Netty's interface throws any exception.
    private final class Handle implements NioIoHandle {
        private final NioIoHandle socket;

        Handle(NioIoHandle socket) {
            this.socket = socket;
        }

        @Override
        public void handle(IoRegistration registration, IoEvent event) {
            takeUp();
            socket.handle(registration, event);
        }

        @Override
        public void close() throws Exception {
            takeUp();
            socket.close();
        }

        @Override
        public void registered() {
            socket.registered();
        }

        @Override
        public void unregistered() {
            socket.unregistered();
        }

        @Override
        public SelectableChannel selectableChannel() {
            return socket.selectableChannel();
        }
    }
}
