package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.testing.LabArtifacts;

/** Every supported minor version besides the default, which the other tests use. */
@Tag("slow")
class OtherVersionsIT {
    /** Kubernetes 1.32 drops this version of flow control. */
    @Test
    void anApiThatThePlaybookUsesStopsTheUpgradeThatRemovesIt() throws IOException {
        try (Lab lab = Lab.start(1)) {
            LabInventory inventory = lab.inventory()
                    .set("artifacts_dir", LabArtifacts.folder("1.31.4").toString());
            inventory.provision("up").succeeded();
            inventory.set("artifacts_dir", LabArtifacts.folder("1.32.3").toString());
            inventory.provision("upgrade", "--dry-run").succeeded();

            Files.writeString(inventory.file().resolveSibling("flow.yaml"), """
                    apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
                    kind: FlowSchema
                    metadata: {name: mine}
                    spec: {priorityLevelConfiguration: {name: catch-all}}
                    """);
            Path playbook = Files.writeString(
                    inventory.file().resolveSibling("site.yaml"),
                    Files.readString(Lab.ROOT.resolve("playbooks/up.yaml")) + "manifests: [flow.yaml]\n");
            inventory
                    .provision("upgrade", "--yes", "--playbook", playbook.toString())
                    .exited(3)
                    .found("upgrade-removed-api", null, "v1beta3 flowschemas, removed in 1.32");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3", "1.35.4", "1.37.2"})
    void comesUpAndCarriesPodTraffic(String version) {
        String artifacts = LabArtifacts.folder(version).toString();
        try (Lab lab = Lab.start(2)) {
            LabInventory inventory =
                    lab.inventory().set("artifacts_dir", artifacts).set("kube_version", version);

            Run run = inventory.provision("up").succeeded();

            // The lab's hosts have no conntrack, which kube-proxy calls before 1.32.
            assertThat(run.alarms())
                    .filteredOn(alarm -> !alarm.id().equals("version-end-of-life"))
                    .allSatisfy(alarm -> assertThat(alarm.evidence()).contains("conntrack"));
            Kubectl kubectl = inventory.kubectl();
            assertThat(kubectl.field("node/node2", ".status.nodeInfo.kubeletVersion"))
                    .startsWith("v" + version);
            kubectl.serve("client", "node1");
            kubectl.serve("web", "node2");
            kubectl.awaitPage("client", "web");
        }
    }
}
