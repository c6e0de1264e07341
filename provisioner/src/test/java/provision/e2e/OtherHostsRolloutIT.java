package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A rollout and a rollback where containers with systemd cannot stand in: under upstart, and on a kernel of its own. */
@Tag("slow")
class OtherHostsRolloutIT {
    @Test
    @EnabledIfEnvironmentVariable(named = "LAB_UPSTART_IMAGE", matches = ".+")
    void underUpstart() {
        try (Lab lab = Lab.start(2, Map.of("node2", System.getenv("LAB_UPSTART_IMAGE")))) {
            rollsAndTakesBack(lab.inventory(), "node2");
        }
    }

    @Test
    void onTheVirtualMachine() {
        try (Lab lab = Lab.start(1)) {
            LabVm vm = LabVm.start(lab);
            LabInventory inventory = lab.inventory()
                    .group("kube_node", "node1", LabVm.NAME)
                    .setOn(LabVm.NAME, "ansible_host", vm.address());
            rollsAndTakesBack(inventory, LabVm.NAME);
        }
    }

    /** The machine's own kernel, which containers share, need not have IPVS. */
    @Test
    void ipvsOnTheVirtualMachine() {
        try (Lab lab = Lab.start(1)) {
            LabVm vm = LabVm.start(lab);
            lab.inventory()
                    .group("kube_node", "node1", LabVm.NAME)
                    .setOn(LabVm.NAME, "ansible_host", vm.address())
                    .setOn(LabVm.NAME, "kube_proxy_mode", "ipvs")
                    .setOn(LabVm.NAME, "kube_proxy_scheduler", "lc")
                    .setOn(LabVm.NAME, "kube_proxy_strict_arp", true)
                    .setOn(LabVm.NAME, "kubelet_protect_kernel_defaults", true)
                    .setOn(LabVm.NAME, "kubelet_systemd_hardening", true)
                    .provision("up")
                    .succeeded();

            assertThat(vm.run("systemctl show --value -p NRestarts kube-proxy").strip())
                    .isEqualTo("0");
            assertThat(vm.run("cat /proc/net/ip_vs")).contains("0A600001:01BB lc");
            assertThat(vm.run("sysctl -n net.ipv4.conf.all.arp_ignore kernel.panic")
                            .lines())
                    .containsExactly("1", "10");
            assertThat(lab.host("node1").run("bash -c 'exec 3<>/dev/tcp/" + vm.address() + "/10250' && echo open"))
                    .contains("open");
            assertThat(
                            vm.run(
                                    "ip address add 192.0.2.1/32 dev lo; timeout 3 bash -c 'exec 3<>/dev/tcp/192.0.2.1/10250' || echo dropped"))
                    .contains("dropped");
        }
    }

    private static void rollsAndTakesBack(LabInventory inventory, String first) {
        inventory.provision("up").succeeded();

        Run harmless = inventory
                .set("kubelet_extra_args", List.of("--max-pods=120"))
                .provision("up")
                .succeeded();
        assertThat(harmless.stagesThatWere("changed")).containsExactly(first + ":node", "node1:node");
        assertThat(harmless.findings("node-unproven")).isEmpty();
        assertThat(inventory.kubectl().field("nodes", ".items[*].status.capacity.pods"))
                .isEqualTo("120 120");

        inventory
                .provision("up", "-e", "{\"kube_proxy_extra_args\": {\"nodeport-addresses\": \"192.0.2.0/24\"}}")
                .exited(1)
                .found("node-port", first, "is closed on")
                .found("rolled-back", first, "kube-proxy");
        inventory.provision("up", "--dry-run", "--exit-code").succeeded();
    }
}
