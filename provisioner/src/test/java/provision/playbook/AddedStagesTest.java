package provision.playbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Failure;
import provision.plan.Stage;
import provision.stages.Stages;

class AddedStagesTest {
    @TempDir
    Path folder;

    @Test
    void aPlaybookAddsItsStagesAmongTheBuiltInOnes() throws IOException {
        assertThat(read("""
                add_stages:
                  - {name: last, groups: [all], steps: [{sysctl: {name: a.b, value: 1}}]}
                  - {name: first, follows: prepare, groups: [all], steps: [{sysctl: {name: a.b, value: 1}}]}
                  - {name: second, follows: prepare, groups: [all], steps: [{sysctl: {name: a.b, value: 1}}]}
                  - {name: binaries, after: [{command: "true"}]}
                """))
                .extracting(Stage::name)
                .startsWith("prepare", "first", "second", "binaries", "certs")
                .endsWith("verify", "last");
    }

    @Test
    void aStageCannotFollowOneThatIsNotThere() {
        assertThatThrownBy(
                        () -> read(
                                "add_stages: [{name: mine, follows: prepar, groups: [all], steps: [{sysctl: {name: a.b, value: 1}}]}]"))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.findings())
                                .singleElement()
                                .satisfies(finding -> assertThat(finding.fix()).contains("prepare")));
    }

    private List<Stage> read(String text) throws IOException {
        return Playbook.read(Files.writeString(folder.resolve("site.yaml"), text), Stages.builtIn(), Optional::empty);
    }
}
