package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import provision.components.Daemons;
import provision.components.Identities;
import provision.components.network.Cni;
import provision.components.network.Flanneld;
import provision.diagnostic.Finding;
import provision.kube.Documents;
import provision.plan.Machine;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.TextFile;
import provision.testing.Recorded;
import provision.testing.Sites;

/** The flannel stage as a description, held to what flannel 0.28's source reads. */
class FlannelStageTest {
    private final Site site =
            Sites.of(1, 2).with("flannel_backend_type: host-gw").build();
    private final Machine worker = site.machines().get("node2");
    private final List<Step> steps = NetworkStage.STAGE.describe(site, worker).steps();

    private Service flanneld() {
        return steps.stream()
                .filter(Step.Run.class::isInstance)
                .map(step -> ((Step.Run) step).services().get(0))
                .findFirst()
                .orElseThrow();
    }

    private JsonNode file(String path) {
        return steps.stream()
                .filter(Step.Converge.class::isInstance)
                .flatMap(step -> ((Step.Converge) step).resources().stream())
                .filter(resource -> resource.name().equals(path))
                .map(resource -> Documents.parse(((TextFile) resource).content().reveal()))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void runsFlanneldOnTheApiWithItsOwnIdentity() {
        assertThat(flanneld().spec().command())
                .startsWith("/usr/local/bin/flanneld")
                .contains(
                        "--kube-subnet-mgr=true",
                        "--kubeconfig-file=/etc/kubernetes/flanneld.conf",
                        "--iface=198.51.100.12");
        assertThat(flanneld().spec().environment()).containsEntry("NODE_NAME", "node2");
        assertThat(flanneld().inputs()).contains(Flanneld.CONFIG, "/etc/kubernetes/pki/flanneld.crt");
        assertThat(Identities.of(site, worker))
                .extracting(issued -> issued.identity().commonName())
                .contains("flannel");
        assertThat(Documents.json(Daemons.rights(site)))
                .contains("nodes/status", "\"kind\":\"User\",\"name\":\"flannel\"");
        assertThat(site.binaries(worker)).contains("flanneld", "cni/flannel");
    }

    @Test
    void writesTheNetworkAndTheCniFile() {
        assertThat(file(Flanneld.CONFIG))
                .hasToString("{\"Network\":\"10.244.0.0/16\",\"Backend\":{\"Type\":\"host-gw\"}}");
        assertThat(file(Cni.FILE).at("/plugins/0/type").asText()).isEqualTo("flannel");
    }

    @Test
    void isReadyOnlyWithALeaseOnTheNodesRange() {
        Recorded answers = Recorded.answers()
                .present("http.sh", "HTTP/1.0 200 OK\r\n\r\nflanneld is running")
                .present("/nodes/node2", """
                        {"metadata": {"annotations": {"flannel.alpha.coreos.com/backend-type": "host-gw"}}, "spec": {"podCIDR": "10.244.1.0/24"}}
                        """);

        assertThat(answers.file(Flanneld.LEASE, "FLANNEL_SUBNET=10.244.1.1/24\n")
                        .judgedBy(flanneld().ready()))
                .isEmpty();
        assertThat(answers.file(Flanneld.LEASE, "FLANNEL_SUBNET=10.9.1.1/24\n")
                        .judgedBy(flanneld().ready()))
                .extracting(Finding::id)
                .containsExactly("flannel-lease");
    }
}
