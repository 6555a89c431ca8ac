/** Redis inside this JVM. Only the API is exported to programs, and nothing is open to reflection. */
module dev.cinnabar {
    requires java.logging;
    requires java.naming;
    requires jdk.httpserver;
    requires jdk.net;

    exports dev.cinnabar;

    // The JDK makes the ciphers that decrypt a TLS key.
    exports dev.cinnabar.shaded.org.bouncycastle.jcajce.provider.symmetric to
            java.base;
}
