package dev.cinnabar.library;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the finished jar as a host program does: in a JVM of its own, with no flag. */
class PublishedJarIT {
    private static final String JAR = System.getProperty("library.jar");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern PRINTED = Pattern.compile("println\\(.*; +// (.*)");

    private record Output(List<String> lines, String errors) {}

    @TempDir
    private Path directory;

    @Test
    void itHasOnlyItsOwnNamesAndExportsOnlyTheApi() throws IOException {
        try (ZipFile jar = new ZipFile(JAR)) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .filteredOn(name -> !name.startsWith("dev/cinnabar/"))
                    .containsExactly("module-info.class");
            assertThat(jar.getEntry("dev/cinnabar/commands/strings/StringCommands$Handlers.class"))
                    .isNotNull();
        }
        ModuleDescriptor module =
                ModuleFinder.of(Path.of(JAR)).find("dev.cinnabar").orElseThrow().descriptor();
        assertThat(module.exports())
                .filteredOn(exported -> !exported.targets().equals(Set.of("java.base")))
                .map(ModuleDescriptor.Exports::source)
                .containsExactly("dev.cinnabar");
        assertThat(module.opens()).isEmpty();
    }

    /** A comment after a {@code println} gives what it prints. */
    @Test
    void theManualsExamplesPrintWhatTheySayAndNothingElse() throws Exception {
        String statements = examples()
                .filter(example -> example.contains("Cinnabar.embedded()"))
                .collect(joining("}\n{\n", "{\n", "}\n"));
        Path program = Files.writeString(
                directory.resolve("Examples.java"),
                "import dev.cinnabar.*;\nvoid main() throws Exception {\n" + statements + "}");
        List<String> promised = PRINTED.matcher(statements)
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(promised).isNotEmpty();
        assertThat(java("-cp", JAR, program.toString())).isEqualTo(new Output(promised, ""));
    }

    @Test
    void theManualsTestsAreTestsOfThisProject() throws IOException {
        String tests = Files.readString(Path.of("../junit/src/test/java/dev/cinnabar/junit/TempRedisTest.java"))
                + Files.readString(Path.of("../spring-example/src/test/java/dev/cinnabar/shop/ShopTest.java"));
        assertThat(examples().filter(example -> example.contains("@TempRedis")))
                .isNotEmpty()
                .allSatisfy(example -> assertThat(tests).containsIgnoringWhitespaces(example));
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1", "4.2"})
    void aHostKeepsItsOwnNetty(String version) throws Exception {
        String path =
                JAR + File.pathSeparator + Path.of("target/netty-" + version).toAbsolutePath() + "/*";
        assertThat(java("-cp", path, host("NettyHost")).lines)
                .satisfiesExactly(
                        first -> assertThat(first).isEqualTo("properties kept: true"),
                        second -> assertThat(second).startsWith("+PONG through Netty " + version));
    }

    @Test
    void allItsPartsWorkAsAModule() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X500Name name = new X500Name("CN=server");
        Date tomorrow = Date.from(Instant.now().plus(Duration.ofDays(1)));
        String certificate = writePem(new JcaX509v3CertificateBuilder(
                        name, BigInteger.ONE, Date.from(Instant.EPOCH), tomorrow, name, keys.getPublic())
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
        String key = writePem(new JcaPKCS8Generator(
                keys.getPrivate(),
                new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                        .setProvider(new BouncyCastleProvider())
                        .setPassword("secret".toCharArray())
                        .build()));
        assertThat(java("-p", JAR, "--add-modules", "dev.cinnabar", host("ModularHost"), certificate, key))
                .isEqualTo(new Output(List.of("true", "12.5", "1000000", "true", "closed"), ""));
    }

    private static Stream<String> examples() throws IOException {
        String pages = Files.readString(Path.of("../README.md")) + Files.readString(Path.of("../docs/embedding.md"));
        return JAVA_BLOCK.matcher(pages).results().map(found -> found.group(1));
    }

    private static String host(String name) {
        return Path.of("src/test/resources", name + ".java").toAbsolutePath().toString();
    }

    private String writePem(Object block) throws IOException {
        Path file = Files.createTempFile(directory, "tls", ".pem");
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            writer.writeObject(block);
        }
        return file.toString();
    }

    private Output java(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Path output = directory.resolve("output");
        Path errors = directory.resolve("errors");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(process.waitFor(3, MINUTES)).as("it ends by itself").isTrue();
            assertThat(process.exitValue()).as(Files.readString(errors)).isZero();
            return new Output(Files.readAllLines(output), Files.readString(errors));
        } finally {
            process.destroyForcibly();
        }
    }
}
