package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** Cilium as the pod network: ours with and without kube-proxy, and as a chart of the user's. */
@Tag("slow")
class CiliumIT {
    private static final Path ARTIFACTS = Lab.artifactsWith("helm,cilium");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void carriesTrafficEnforcesPoliciesAndIsReset(boolean replacesKubeProxy) {
        try (Lab lab = Lab.start(2)) {
            LabHost node = lab.host("node2");
            String state =
                    "ip -o link | cut -d: -f2; ip rule; ip route; iptables-save | grep '^-' || true; ls -d /run/cilium /opt/cni /etc/cni 2>&1 || true";
            String bare = node.run(state);
            LabInventory inventory = lab.inventory()
                    .set("artifacts_dir", ARTIFACTS.toString())
                    .set("kube_network_plugin", "cilium")
                    .set("cilium_kube_proxy_replacement", replacesKubeProxy);
            assertThat(inventory.provision("up").succeeded().alarms()).isEmpty();
            assertThat(node.serviceStarts().containsKey("kube-proxy")).isEqualTo(!replacesKubeProxy);
            Workload.meetsPolicies(inventory);
            assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                    .isEmpty();
            inventory.provision("status").succeeded();
            inventory
                    .set("cilium_kube_proxy_replacement", !replacesKubeProxy)
                    .provision("up")
                    .exited(3)
                    .found("cluster-setting", "node1", "was set up with");

            inventory.provision("reset", "--yes").succeeded();
            assertThat(node.run(state)).isEqualTo(bare);
        }
    }

    @Test
    void aNetworkOfTheUsersIsAppliedBeforeTheNodesMustBeReady() {
        try (Lab lab = Lab.start(1)) {
            LabInventory inventory = lab.inventory()
                    .set("artifacts_dir", ARTIFACTS.toString())
                    .set("kube_network_plugin", "cni")
                    .set(
                            "charts",
                            List.of(Map.of(
                                    "name",
                                    "cilium",
                                    "namespace",
                                    "kube-system",
                                    "path",
                                    ARTIFACTS.resolve("add-ons/cilium.tgz").toString(),
                                    "values",
                                    new Yaml().<Map<String, Object>>load("""
       image: {useDigest: false}
       operator: {replicas: 1, image: {useDigest: false}}
       envoy: {enabled: false}
       ipam: {mode: kubernetes}
       securityContext:
         capabilities:
           ciliumAgent: [CHOWN, KILL, NET_ADMIN, NET_RAW, IPC_LOCK, SYS_ADMIN, DAC_OVERRIDE, FOWNER, SETGID, SETUID]
           cleanCiliumState: [NET_ADMIN, SYS_ADMIN]
       """))));
            assertThat(inventory.provision("up").succeeded().stagesThatWere("ok"))
                    .contains("verify");
            inventory.kubectl().awaitReadyNodes("node1");
            assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                    .isEmpty();
        }
    }
}
