package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class OneHostIT {
    @Test
    void aUserWithSudoGetsAWorkingClusterOnOneHost() {
        try (Lab lab = Lab.start(1)) {
            lab.host("node1").run("rm /root/.ssh/authorized_keys");
            LabInventory inventory = lab.inventory().set("ansible_user", "ops");

            Completed run = inventory.provisionAsText("up");

            assertThat(run.exit()).as("%s", run).isZero();
            Kubectl kubectl = inventory.kubectl();
            kubectl.awaitReadyNodes("node1");
            assertThat(kubectl.field("node/node1", ".spec.taints")).isEmpty();
            kubectl.serve("web", "node1");
            // The packets turn back to the pod that sent them, which takes a bridge in hairpin mode.
            kubectl.awaitPage("web", "web");
            assertThat(lab.host("node1").run("find /etc/kubernetes /usr/local/bin /var/lib/provision -user ops"))
                    .isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void aClusterWithoutAPodNetworkSaysWhatItWaitsFor() {
        try (Lab lab = Lab.start(1)) {
            Run run = lab.inventory()
                    .set("kube_network_plugin", "none")
                    .provision("up")
                    .succeeded()
                    .found("pod-network-none", null, "kube_network_plugin is none");

            assertThat(run.alarms()).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void aNodePastAnEvictionThresholdIsAWarning() {
        try (Lab lab = Lab.start(1)) {
            LabInventory inventory = lab.inventory();
            inventory.provision("up").succeeded();
            inventory
                    .set("kubelet_config", Map.of("evictionHard", Map.of("pid.available", "1G")))
                    .provision("up", "--stage", "node")
                    .succeeded();
            Await.until(
                    "the kubelet notices",
                    () -> assertThat(inventory.kubectl().field("node/node1", ".status.conditions"))
                            .contains("KubeletHasInsufficientPID"));

            inventory.provision("status").found("node-pressure", "node1", "PIDPressure");
        }
    }
}
