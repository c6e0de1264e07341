package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every supported minor version besides the newest, which the other tests use. */
@Tag("slow")
class OlderVersionsIT {
    @ParameterizedTest
    @ValueSource(strings = {"1.30.3", "1.31.4", "1.32.3", "1.33.4"})
    void comesUpAndCarriesPodTraffic(String version) {
        String artifacts = Completed.run(
                        List.of(Lab.ROOT.resolve("lab/artifacts").toString(), version))
                .output();
        try (Lab lab = Lab.start(2)) {
            LabInventory inventory =
                    lab.inventory().set("artifacts_dir", artifacts).set("kube_version", version);

            Run run = inventory.provision("up").succeeded();

            // The lab's hosts have no conntrack, which kube-proxy calls before 1.32.
            assertThat(run.alarms())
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
