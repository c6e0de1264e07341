package provision.playbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.inventory.Inventory;
import provision.stages.Stages;

class OwnStageTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            command: reboot                                         | does not say when it has to run
            command: {cmd: a, creates: /a, always: true}            | also to run always
            command: {cmd: 'echo {{ a }}', always: true}            | !unsafe
            copy: {content: a, dest: etc/a}                         | absolute path
            copy: {content: a, dest: "/a\\nb"}                      | control characters
            copy: {content: a, dest: /a, mode: u+x}                 | octal
            copy: {content: a, dest: /a, onwer: b}                  | did you mean "owner"?
            copy: {src: nothing, dest: /a}                          | does not exist
            copy: {content: a, dest: /etc/kubernetes/pki/ca.crt}    | belongs to provision
            copy: src=a dest=/a                                     | not as key=value
            {copy: {content: a, dest: /a}, loop: [1]}               | no loops
            apt: {name: vim}                                        | copy, template, command, service, sysctl
            service: {name: etcd, state: restarted}                 | built-in stage
            service: {name: a, restart_on_change: true}             | after its files
            sysctl: {name: net.ipv4.ip_forward, value: 0}           | pods need
            sysctl: {name: vm.swappiness}                           | has no value
            """)
    void refusesAStepWithItsLine(String step, String advice) {
        assertThat(refusal("stages:\n- name: mine\n  groups: all\n  steps:\n  - " + step))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.toString()).contains(advice, "site.yaml:5");
                });
    }

    @Test
    void reportsWhatNeedsTheInventoryWithTheRest() {
        assertThat(refusal("""
                stages:
                - name: mine
                  groups: [gpus, all]
                  before: [disk-spcae]
                  steps:
                  - copy: {content: a, dest: /a}
                  - copy: {content: b, dest: /a}
                  - template: {content: "{{ nobody }}", dest: /b}
                """).stream()
                        .map(finding -> Objects.requireNonNull(finding.from()).line())
                        .distinct())
                .containsExactlyInAnyOrder(3, 4, 7, 8);
    }

    @Test
    void orderHoldsBothWaysAndOnlyMembersTakePart() throws IOException {
        Binding binding = bind("stages: [{name: prepare}, {name: mine, groups: gpu, steps: []}, {name: binaries}]");

        assertThat(binding.stages().get(1).prerequisites()).containsExactly("prepare");
        assertThat(binding.stages().get(2).prerequisites()).containsExactly("prepare", "mine");
        assertThat(((OwnStage) ((Placed) binding.stages().get(1)).stage()).wanted())
                .containsOnlyKeys("b");
        assertThat(binding.warnings())
                .singleElement()
                .extracting(Finding::evidence)
                .isEqualTo("gpu has outsider");
    }

    @Test
    void namesEachFaultyManifestWithoutQuotingASecret() throws IOException {
        Files.writeString(folder.resolve("m.yaml"), """
                {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {word: open-sesame}}
                ---
                # a comment
                {kind: Pod}
                ---
                """);

        List<Finding> findings = refusal(Files.readString(Path.of("../playbooks/up.yaml")) + "manifests: m.yaml");

        assertThat(findings).extracting(Finding::id).containsExactly("manifest-invalid", "manifest-invalid");
        assertThat(findings.toString())
                .contains("m.yaml:1", "not base64", "m.yaml:4")
                .doesNotContain("sesame");
    }

    private List<Finding> refusal(String playbook) {
        return assertThrows(Failure.class, () -> bind(playbook)).findings();
    }

    private Binding bind(String playbook) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts.yaml"), """
                kube_control_plane: {hosts: {a: }}
                kube_node: {hosts: {b: }}
                gpu: {hosts: {b: , outsider: }}
                """);
        Inventory inventory = Inventory.read(List.of(hosts), List.of());
        Path file = Files.writeString(folder.resolve("site.yaml"), playbook);
        return Binding.of(Playbook.read(file, Stages.builtIn(), () -> Optional.of(inventory)), inventory);
    }
}
