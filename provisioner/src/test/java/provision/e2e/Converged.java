package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;

/** What must hold of a cluster however its runs ended. */
final class Converged {
    private Converged() {}

    /** Healthy, without drift, and with nothing left to do or to clear away. */
    static void assertSettled(LabInventory inventory, List<LabHost> hosts) {
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
        inventory.provision("status").succeeded();
        for (LabHost host : hosts) {
            assertThat(host.run("find /etc /usr/local /opt /var/lib/provision -name '*.provision-new';"
                            + " find /run -maxdepth 1 -name 'provision.*'"))
                    .isEmpty();
        }
        assertThat(inventory.kubectl().run("get", "pods", "--all-namespaces", "--output=name"))
                .doesNotContain("verify");
    }

    /** What was installed on a host and how it runs, in words that do not depend on the host or its keys. */
    static List<String> shape(LabHost host) {
        return host.run("""
                        find /etc/kubernetes /etc/cni /etc/containerd /etc/systemd/system /etc/sysctl.d /usr/local/bin \\
                          /opt/cni /var/lib/provision -printf '%p %M %u\\n'
                        cat /var/lib/provision/manifest
                        for service in $(sed -n 's/^service //p' /var/lib/provision/manifest); do
                          systemctl is-enabled "$service"
                          tr '\\0' '\\n' <"/proc/$(systemctl show --value -p MainPID "$service")/cmdline"
                        done""")
                .replace(host.address(), "ADDRESS")
                .replace(host.name(), "NAME")
                .replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "CLUSTER")
                .lines()
                .sorted()
                .toList();
    }

    /** As on another laptop. */
    static void loseStateFolder(LabInventory inventory) {
        inventory
                .stateFolder()
                .toFile()
                .renameTo(inventory
                        .stateFolder()
                        .resolveSibling("lost-" + UUID.randomUUID())
                        .toFile());
        assertThat(inventory.stateFolder()).doesNotExist();
    }
}
