package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What containers cannot show: cgroup v2, swap, kernel modules and machine-wide sysctls. */
@Tag("slow")
class RealKernelIT {
    @ParameterizedTest
    @CsvSource({"vxlan, true", "host-gw, false"})
    void aVirtualMachineJoinsAndCarriesPodTraffic(String backEnd, boolean alsoAfterAReboot) {
        try (Lab lab = Lab.start(1)) {
            LabVm vm = LabVm.start(lab);
            assertThat(vm.run("stat -fc %T /sys/fs/cgroup")).isEqualTo("cgroup2fs");
            assertThat(vm.run("cat /proc/swaps")).contains("/dev/vdb");
            assertThat(vm.run("cat /proc/modules")).doesNotContain("br_netfilter", "overlay");
            assertThat(vm.run("cat /etc/resolv.conf")).contains("nameserver 127.0.0.53");
            LabInventory inventory = lab.inventory()
                    .set("flannel_backend_type", backEnd)
                    .setOn(LabVm.NAME, "ansible_host", vm.address())
                    .group("kube_node", "node1", LabVm.NAME);

            assertThat(inventory.provision("up").succeeded().alarms()).isEmpty();

            Kubectl kubectl = inventory.kubectl();
            kubectl.serve("web", "node1");
            carriesTraffic(kubectl, "before");

            if (alsoAfterAReboot) {
                vm.reboot();

                carriesTraffic(kubectl, "after");
            }
            assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
        }
    }

    private static void carriesTraffic(Kubectl kubectl, String pod) {
        kubectl.awaitReadyNodes("node1", LabVm.NAME);
        kubectl.serve(pod, LabVm.NAME);
        kubectl.awaitPage(pod, "web");
        kubectl.awaitPage("web", pod);
    }
}
