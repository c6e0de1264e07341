package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real firewalld, ufw and apt: what preflight says of them, and what {@code prepare} makes of them when it may. */
@Tag("slow")
class MendingIT {
    @Test
    void prepareMendsWhatTheFindingsName() {
        try (Lab lab = Lab.start(2)) {
            lab.hosts().parallelStream()
                    .forEach(host -> LabPackages.install(host, host.name().equals("node1") ? "ufw" : "firewalld"));
            lab.host("node1")
                    .run(
                            "ufw allow 22/tcp; ufw --force enable; systemctl start ufw; mkdir -p /etc/NetworkManager/conf.d");
            lab.host("node2").run("systemctl start firewalld; dpkg --purge --force-depends iproute2");
            LabInventory inventory = lab.inventory();

            Run refused = inventory.provision("preflight").exited(3);
            assertThat(refused.findings("firewall-closed"))
                    .allSatisfy(finding -> assertThat(finding.fix()).contains("manage_firewall"))
                    .satisfiesExactly(
                            ufw -> assertThat(ufw.evidence()).contains("ufw is active", "6443/tcp"),
                            firewalld -> assertThat(firewalld.evidence()).contains("zone public", "10250/tcp"));
            assertThat(refused.findings("tool-missing"))
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.fix()).contains("install_packages", "iproute2"));

            inventory.set("manage_firewall", true).set("install_packages", true);
            Completed dry = inventory.provisionAsText("up", "--dry-run", "--stage", "prepare");
            assertThat(dry.output()).contains("install iproute2", "allow 6443/tcp", "allow 10250/tcp");
            assertThat(lab.host("node1").run("ufw status")).doesNotContain("6443");

            inventory.provision("up", "--stage", "prepare").succeeded();
            assertThat(lab.host("node1").run("ufw status; cat /etc/NetworkManager/conf.d/*"))
                    .contains("6443/tcp", "interface-name:cni0");
            assertThat(lab.host("node2").run("firewall-cmd --permanent --list-ports; ip -V"))
                    .contains("10250/tcp", "iproute2");

            // Without the variables, the rules are judged and real packets must pass.
            Run again = inventory
                    .unset("manage_firewall")
                    .unset("install_packages")
                    .provision("preflight")
                    .succeeded();
            assertThat(again.alarms()).isEmpty();
            inventory.set("manage_firewall", true).set("install_packages", true);
            assertThat(inventory
                            .provision("up", "--stage", "prepare")
                            .succeeded()
                            .stagesThatWere("changed"))
                    .isEmpty();

            inventory.provision("reset", "--yes").succeeded();
            assertThat(lab.host("node1").run("ufw status; ls /etc/NetworkManager/conf.d"))
                    .contains("22/tcp")
                    .doesNotContain("6443", "provision");
            assertThat(lab.host("node2")
                            .run("firewall-cmd --permanent --list-all-zones; firewall-cmd --list-all-zones"))
                    .contains("ssh")
                    .doesNotContain("10250", "10.244.");
            assertThat(lab.host("node2").run("firewall-cmd --get-policies; command -v ip || true"))
                    .doesNotContain("provision", "bin/ip");
        }
    }
}
