package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The API's floating address, on three control-plane hosts behind ufw. */
@Tag("slow")
class FloatingAddressIT {
    @Test
    void itAnswersAfterItsHolderIsPoweredOff() {
        try (Lab lab = Lab.start(3)) {
            String address = lab.spareAddress(200);
            LabInventory inventory = lab.inventory()
                    .group("kube_control_plane", "node1", "node2", "node3")
                    .set("manage_firewall", true)
                    .set("kube_vip_enabled", true)
                    .set("kube_vip_address", lab.host("node2").address());
            inventory
                    .provision("preflight")
                    .exited(3)
                    .found("floating-address", null, "node2")
                    .found("tool-missing", "node1", "keepalived");
            lab.hosts().forEach(host -> {
                LabPackages.install(host, "keepalived ufw");
                host.run("ufw allow 22/tcp; ufw --force enable");
            });

            inventory.set("kube_vip_address", address).provision("up").succeeded();
            Kubectl kubectl = inventory.kubectl();
            assertThat(kubectl.run("config", "view", "--minify", "-o", "jsonpath={..server}"))
                    .isEqualTo("https://" + address + ":6443");
            assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                    .isEmpty();
            inventory.provision("status").succeeded();

            assertThat(holders(lab, address)).hasSize(1);
            LabHost holder = holders(lab, address).get(0);
            holder.container()
                    .getDockerClient()
                    .killContainerCmd(holder.container().getContainerId())
                    .exec();
            Await.until("the address answers again", Duration.ofSeconds(60), () -> kubectl.run("get", "nodes"));
            holder.reboot();
            kubectl.awaitReadyNodes("node1", "node2", "node3");

            inventory.set("kube_vip_enabled", false).provision("up").succeeded();
            assertThat(holders(lab, address)).isEmpty();
            kubectl.run("get", "nodes");
        }
    }

    private static List<LabHost> holders(Lab lab, String address) {
        return lab.hosts().stream()
                .filter(host -> host.run("ip -4 -o address").contains(address + "/"))
                .toList();
    }
}
