package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Client;
import dev.cinnabar.app.proxy.core.Protocol;
import dev.cinnabar.app.proxy.core.Session;
import dev.cinnabar.config.ByteText;

/** Memcached's ASCII protocol, without its meta commands. */
public final class MemcachedProtocol implements Protocol {
    @Override
    public Session newSession(Client client) {
        return new MemcachedSession(client);
    }

    @Override
    public Framer newFramer() {
        return new GetJoiner();
    }

    @Override
    public byte[] probe() {
        return "version\r\n".getBytes(US_ASCII);
    }

    @Override
    public void writeFailure(Buffer reply, String cause) {
        reply.add("SERVER_ERROR ")
                .add(ByteText.encode(cause).replace('\r', ' ').replace('\n', ' '))
                .endLine();
    }
}
