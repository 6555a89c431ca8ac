/** Redis inside this JVM. Only the API is exported, and nothing is open to reflection. */
module dev.cinnabar {
    requires java.logging;
    requires java.naming;
    requires jdk.httpserver;
    requires jdk.net;

    exports dev.cinnabar;
}
