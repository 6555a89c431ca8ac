package dev.cinnabar.app.proxy.placement;

/** The hashes that a pool may name. Several differ from their namesakes elsewhere, as {@link Hashes} explains. */
public enum Hash {
    ONE_AT_A_TIME,
    MD5,
    CRC16,
    CRC32,
    CRC32A,
    FNV1_64,
    FNV1A_64,
    FNV1_32,
    FNV1A_32,
    HSIEH,
    MURMUR,
    JENKINS
}
