package dev.cinnabar.tls;

import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.jspecify.annotations.Nullable;

/** Reads certificates and keys in the forms that OpenSSL writes. One file may hold both. Throws {@link ConfigException}. */
final class PemFiles {
    private static final int MOST_BYTES = 16 << 20;
    private static final String HASHED_NAME = "\\p{XDigit}{8}\\.\\d+";

    private PemFiles() {}

    /** At least one, in the order of the file. */
    static List<X509Certificate> certificates(Path file) {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            for (Object block : blocks(file)) {
                if (block instanceof X509CertificateHolder certificate) {
                    certificates.add(new JcaX509CertificateConverter().getCertificate(certificate));
                }
            }
        } catch (CertificateException e) {
            throw new ConfigException("bad certificate in " + file + ": " + e.getMessage());
        }
        if (certificates.isEmpty()) {
            throw new ConfigException("no PEM certificate in " + file);
        }
        return certificates;
    }

    /** Like OpenSSL, trusts only the files that {@code openssl rehash} has named, not all that lies in the directory. */
    static List<X509Certificate> hashedCertificates(Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> String.valueOf(file.getFileName()).matches(HASHED_NAME))
                    .filter(Files::isRegularFile)
                    .flatMap(file -> certificates(file).stream())
                    .toList();
        } catch (IOException e) {
            throw new ConfigException("can't list " + directory, e);
        }
    }

    /** The passphrase is {@link ByteText}. */
    static PrivateKey privateKey(Path file, String passphrase) {
        for (Object block : blocks(file)) {
            try {
                PrivateKeyInfo key = keyIn(block, passphrase);
                if (key != null) {
                    return new JcaPEMKeyConverter()
                            .setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC")
                            .getPrivateKey(key);
                }
            } catch (IOException | PKCSException | IllegalArgumentException | IllegalStateException e) {
                throw new ConfigException("can't read the key in " + file + ": it is damaged, or its passphrase is"
                        + " missing or wrong");
            }
        }
        throw new ConfigException("no PEM private key in " + file);
    }

    /** The older cipher takes a byte from each character, and the newer one encodes them as UTF-8. */
    private static @Nullable PrivateKeyInfo keyIn(Object block, String passphrase) throws IOException, PKCSException {
        return switch (block) {
            case PrivateKeyInfo key -> key;
            case PEMKeyPair pair -> pair.getPrivateKeyInfo();
            case PEMEncryptedKeyPair pair ->
                pair.decryptKeyPair(new BcPEMDecryptorProvider(passphrase.toCharArray()))
                        .getPrivateKeyInfo();
            case PKCS8EncryptedPrivateKeyInfo key ->
                key.decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(ByteText.decode(passphrase).toCharArray()));
            default -> null;
        };
    }

    private static List<Object> blocks(Path file) {
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(TextFiles.read(file, MOST_BYTES)))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        } catch (IOException e) {
            throw new ConfigException("can't read " + file, e);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new ConfigException("can't read " + file + ": it is not valid PEM");
        }
        return blocks;
    }
}
