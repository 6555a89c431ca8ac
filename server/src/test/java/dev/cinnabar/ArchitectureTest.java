package dev.cinnabar;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> BOTTOM_UP = List.of(
            "bytes",
            "system",
            "disk",
            "net",
            "config",
            "tls",
            "stats",
            "memory",
            "structures",
            "resp",
            "log",
            "rdb",
            "keyspace",
            "commands",
            "scripting",
            "persistence",
            "metrics",
            "replication",
            "cluster",
            "sentinel",
            "catalog",
            "engine");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.cinnabar");

    @Test
    void packagesDependOnlyOnThoseBelow() {
        for (int layer = 0; layer < BOTTOM_UP.size() - 1; layer++) {
            String[] above = BOTTOM_UP.stream()
                    .skip(layer + 1)
                    .map(name -> "dev.cinnabar." + name + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.cinnabar." + BOTTOM_UP.get(layer) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above)
                    .check(CLASSES);
        }
        slices().matching("dev.cinnabar.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyTwoPackagesTouchRawMemory() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.cinnabar.memory", "dev.cinnabar.system")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.lang.foreign", "io.netty.util.internal", "sun.misc")
                .check(CLASSES);
    }

    @Test
    void noStaticFieldChanges() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(CLASSES);
    }
}
