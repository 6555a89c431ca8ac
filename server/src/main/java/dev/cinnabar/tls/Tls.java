package dev.cinnabar.tls;

import static dev.cinnabar.config.Settings.TLS;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.TlsSettings.Demand;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.Executor;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Makes the handlers that secure links. Each goes first in a channel's pipeline, after which the channel is used as if it
 * were plain. Any thread may call.
 *
 * <p>Setting any {@code tls-*} setting, even to the value that it has, reads the files again. That applies to new links
 * only. If it fails, the change is refused and what was loaded before stays in use.
 */
public final class Tls {
    /** A link that is closed with bytes unsent is being dropped, so its farewell is not waited for long. */
    private static final long FAREWELL_MILLIS = 200;

    private final Config config;
    private volatile @Nullable Engines engines;

    public Tls(Config config, System.Logger log) {
        this.config = config;
        config.onAssignment(TLS.all, () -> {
            try {
                load();
            } catch (ConfigException e) {
                log.log(WARNING, e.getMessage());
                throw new ConfigException("Unable to update TLS configuration. Check server logs.");
            }
        });
    }

    private Tls(Config config, Engines engines) {
        this.config = config;
        this.engines = engines;
    }

    /** Reads the files once, and needs a certificate only to accept. Throws {@link ConfigException} with the cause. */
    public static Tls fixed(Config config) {
        return new Tls(config, new Engines(config, config.file(TLS.server.certFile()) == null));
    }

    /** Reads the files, if the settings ask for TLS anywhere. Throws {@link ConfigException} with the cause. */
    public void load() {
        if (config.get(TLS.port) != 0 || config.get(TLS.replication) || config.get(TLS.cluster)) {
            engines = new Engines(config, false);
        }
    }

    /**
     * For a client's connection, which shows a certificate as {@code tls-auth-clients} demands.
     *
     * @param handshakes where the handshake's arithmetic runs, which takes milliseconds
     */
    public SslHandler acceptingClient(Executor handshakes) {
        return handler(engines().accepting(config.get(TLS.authClients)), handshakes);
    }

    /** For a link from another node, which must always show a certificate. */
    public SslHandler acceptingNode(Executor handshakes) {
        return handler(engines().accepting(Demand.YES), handshakes);
    }

    /** For an outgoing link. As in Redis, the peer's certificate must come from a trusted authority, under any name. */
    public SslHandler connecting(Executor handshakes) {
        return handler(engines().connecting(), handshakes);
    }

    /** The first common name in the peer's certificate, or null if there is none. */
    public static @Nullable String commonName(SSLSession session) {
        try {
            for (Rdn part : new LdapName(session.getPeerPrincipal().getName()).getRdns()) {
                if (part.getType().equalsIgnoreCase("CN") && part.getValue() instanceof String name) {
                    return name;
                }
            }
            return null;
        } catch (SSLPeerUnverifiedException | InvalidNameException e) {
            return null;
        }
    }

    /** Words a link's failure for the log. Netty's message would quote a peer's plain text, which may hold a password. */
    public static String explain(Throwable failure) {
        Throwable cause = failure.getCause() instanceof SSLException inner ? inner : failure;
        return cause instanceof NotSslRecordException ? "it does not speak TLS" : String.valueOf(cause.getMessage());
    }

    private Engines engines() {
        Engines loaded = engines;
        if (loaded == null) {
            loaded = new Engines(config, false);
            engines = loaded;
        }
        return loaded;
    }

    /** The JDK decrypts arrays in one pass, and other buffers by a slower way. */
    private static ByteBuf gatherOnHeap(ByteBufAllocator allocator, ByteBuf gathered, ByteBuf arrived) {
        try {
            ByteBuf copy = allocator.heapBuffer(arrived.readableBytes()).writeBytes(arrived);
            return ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(allocator, gathered, copy);
        } finally {
            arrived.release();
        }
    }

    private static SslHandler handler(SSLEngine engine, Executor handshakes) {
        SslHandler handler = new OrderlySslHandler(engine, handshakes);
        handler.setCumulator(Tls::gatherOnHeap);
        handler.setCloseNotifyFlushTimeoutMillis(FAREWELL_MILLIS);
        return handler;
    }
}
