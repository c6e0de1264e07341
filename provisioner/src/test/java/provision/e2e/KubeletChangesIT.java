package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class KubeletChangesIT {
    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(1);
        inventory = lab.inventory().group("kube_control_plane", "node1").group("kube_node", "node1");
        inventory.provision("up").succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void aKubeletThatNeverGotItsTurnHasItsBinaryBack(@TempDir Path folder) throws IOException {
        LabHost host = lab.host("node1");
        Path other = Files.copy(lab.artifacts().resolve("kubelet"), folder.resolve("kubelet"));
        Files.writeString(other, "\n", StandardOpenOption.APPEND);
        host.write("/etc/nonsense.yaml", "[ this is no configuration");
        String sum = host.run("sha256sum /usr/local/bin/kubelet");
        Snapshot starts = lab.serviceStarts();

        inventory
                .provision("up", "-e", """
                {"artifacts": {"kubelet": {"path": "%s"}},
                 "kube_scheduler_extra_args": ["--config=/etc/nonsense.yaml"]}""".formatted(other))
                .exited(1)
                .found("rolled-back", "node1", "kube-scheduler.service");

        assertThat(host.run("sha256sum /usr/local/bin/kubelet")).isEqualTo(sum);
        inventory.provision("up").succeeded();
        assertThat(lab.serviceStarts().changedSince(starts)).containsExactly("node1:kube-scheduler");
    }

    @Test
    void aMovedPortServesTheTestPodsAndLeavesNoPreviousFiles() {
        inventory.setOn("node1", "kubelet_config", Map.of("port", 10260));
        inventory
                .provision("preflight", "-e", "{\"kubelet_extra_args\": [\"--port=70000\"]}")
                .exited(3);
        inventory.provision("up").succeeded();

        assertThat(lab.host("node1").run("ss -lnt")).contains(":10260").doesNotContain(":10250");
        assertThat(lab.host("node1").run("ls /var/lib/provision")).doesNotContain("previous");
        inventory.provision("certs", "--renew").succeeded();
        inventory.provision("status").succeeded();
    }
}
