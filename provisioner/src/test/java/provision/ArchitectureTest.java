package provision;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use those of its own row and of later rows. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("cli"),
            List.of("report"),
            List.of("playbook"),
            List.of("journal"),
            List.of("engine"),
            List.of("upgrade", "rotation"),
            List.of("access", "maintenance", "membership", "backup", "reset", "renewal", "support"),
            List.of("stages", "checks"),
            List.of("addons"),
            List.of("components"),
            List.of("explain"),
            List.of("plan"),
            List.of("build"),
            List.of("artifacts"),
            List.of("cluster"),
            List.of("inventory", "pki", "kube", "host"),
            List.of("ssh"),
            List.of("diagnostic", "io"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("provision");

    @Test
    void arrowsPointDown() {
        classes().should().resideInAnyPackage(packages(LAYERS)).check(PRODUCT);
        for (int row = 1; row < LAYERS.size(); row++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(row, row + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(0, row)))
                    .check(PRODUCT);
        }
        slices().matching("provision.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theEngineKnowsNoConcreteStageOrCheck() {
        noClasses()
                .that()
                .resideInAPackage("provision.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("provision.stages..", "provision.checks..")
                .check(PRODUCT);
    }

    @Test
    void onlySshSeesSshjAndOnlyCliSeesPicocli() {
        confine("provision.ssh..", "net.schmizz..", "com.hierynomus..");
        confine("provision.cli..", "picocli..");
    }

    @Test
    void onlyTheCommandLineHoldsTheStandardStreams() {
        noClasses()
                .that()
                .resideOutsideOfPackage("provision.cli..")
                .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
                .check(PRODUCT);
    }

    @Test
    void staticFieldsAreFinal() {
        fields().that().areStatic().should().beFinal().check(PRODUCT);
    }

    private static void confine(String owner, String... library) {
        noClasses()
                .that()
                .resideOutsideOfPackage(owner)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(library)
                .check(PRODUCT);
    }

    private static String[] packages(List<List<String>> rows) {
        return rows.stream()
                .flatMap(List::stream)
                .map(name -> "provision." + name + "..")
                .toArray(String[]::new);
    }
}
