package provision.playbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.plan.Stage;
import provision.stages.Stages;

class PlaybookTest {
    @TempDir
    Path folder;

    @Test
    void theBuiltInPlaybookAgreesWithTheStages() {
        assertThat(Playbook.builtIn(Stages.builtIn()))
                .extracting(Stage::name)
                .containsExactly(
                        "prepare",
                        "binaries",
                        "certs",
                        "etcd",
                        "control-plane",
                        "runtime",
                        "node",
                        "network",
                        "dns",
                        "add-ons",
                        "verify");
    }

    @Test
    void aPlaybookMayStopEarlyAndLeaveGroupsOut() throws IOException {
        assertThat(Playbook.read(write("stages:;- name: prepare;- name: binaries"), Stages.builtIn(), Optional::empty))
                .extracting(Stage::name)
                .containsExactly("prepare", "binaries");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stages:;- name: prepar;- name: binaries   | stage-unknown    | 2 | did you mean "prepare"?
            stages:;- name: prepare;- name: prepare   | playbook-invalid | 3 | lines 2 and 3
            stages:;- name: prepare;  grups: [etcd]   | playbook-invalid | 3 | did you mean "groups"?
            stage:;- name: prepare                    | playbook-invalid | 1 | did you mean "stages"?
            stages: []                                | playbook-invalid | 1 | no list of stages
            stages:;- prepare                         | playbook-invalid | 2 | - name: prepare
            stages:;- name: binaries;- name: prepare  | playbook-order   | 2 | comes later, on line 3
            stages:;- name: binaries                  | playbook-order   | 2 | prepare is not in the playbook
            stages:;- name: prepare;  groups: [etcd]  | playbook-groups  | 3 | kube_control_plane, kube_node, etcd
            - hosts: all;  tasks: []                  | playbook-ansible | 1 | leave --playbook out
            - import_playbook: cluster.yml            | playbook-ansible | 1 | leave --playbook out
            """)
    void refusesWithFileAndLine(String lines, String id, int line, String advice) throws IOException {
        Path file = write(lines);
        assertThatThrownBy(() -> Playbook.read(file, Stages.builtIn(), Optional::empty))
                .isInstanceOfSatisfying(Failure.class, failure -> {
                    assertThat(failure.findings()).extracting(Finding::id).containsExactly(id);
                    assertThat(failure.findings().get(0).from()).isEqualTo(new Origin(file.toString(), line, ""));
                    assertThat(failure.findings().get(0).toString()).contains(advice);
                });
    }

    private Path write(String lines) throws IOException {
        return Files.writeString(folder.resolve("mine.yaml"), lines.replace(';', '\n'));
    }
}
