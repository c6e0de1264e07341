package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import provision.testing.LabArtifacts;

/** A host with nowhere to drain to, through sudo, from a laptop on which the hosts' binaries do not run. */
@Tag("slow")
class UpgradeOneHostIT {
    @Test
    void theHostJudgesTheFlagsAndARunGoesOnWithTheOnlyApiserverDown() {
        String old = LabArtifacts.folder("1.33.4").toString();
        String next = LabArtifacts.folder("1.34.3").toString();
        try (Lab lab = Lab.start(1)) {
            LabHost host = lab.host("node1");
            LabInventory first = lab.inventory().set("artifacts_dir", old).set("kube_version", "1.33.4");
            first.provision("up").succeeded();
            Kubectl kubectl = first.kubectl();
            kubectl.serve("bare", "node1");
            String uid = kubectl.field("pod/bare", ".metadata.uid");
            Snapshot before = lab.serviceStarts();

            LabInventory laptop = lab.inventory()
                    .set("artifacts_dir", next)
                    .set("ansible_user", "ops")
                    .set("kubelet_extra_args", List.of("--in-no-rule-of-ours=true"))
                    .environment("JAVA_TOOL_OPTIONS", "-Dos.arch=riscv64");
            laptop.provision("upgrade", "--yes")
                    .exited(1)
                    .found("component-flag", "node1", "unknown flag: --in-no-rule-of-ours");
            laptop.unset("kubelet_extra_args")
                    .provision("upgrade", "--yes", "-e", "{\"kubelet_config\": {\"maxPod\": 200}}")
                    .exited(1)
                    .found("kubelet-config", "node1", "maxPod");
            assertThat(lab.serviceStarts().changedSince(before)).isEmpty();
            assertThat(host.run("/usr/local/bin/kube-apiserver --version")).contains("1.33.4");

            try (Running run = laptop.start("upgrade", "--yes")) {
                run.await("replace /usr/local/bin/kube-apiserver").kill();
            }
            host.run("systemctl stop kube-apiserver");

            LabInventory another = lab.inventory().set("artifacts_dir", next);
            another.provision("upgrade", "--yes").succeeded().found("upgrade-unhealthy", "node1", "kube-apiserver");

            assertThat(kubectl.field("node/node1", ".status.nodeInfo.kubeletVersion} {.spec"))
                    .startsWith("v1.34")
                    .doesNotContain("unschedulable");
            assertThat(kubectl.field("pod/bare", ".metadata.uid")).isEqualTo(uid);
            kubectl.awaitPage("bare", "bare");
            another.provision("status").succeeded();
        }
    }
}
