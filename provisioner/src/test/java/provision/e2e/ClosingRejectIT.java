package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A FORWARD chain that ends in a REJECT and is loaded at boot: the finding's advice must be enough. */
@Tag("slow")
class ClosingRejectIT {
    private static final String RULE = "-A FORWARD -j REJECT --reject-with icmp-host-prohibited";
    private static final String SAVE = "\niptables-save >/etc/iptables/rules.v4";

    @ParameterizedTest
    @ValueSource(strings = {"flannel", "routes"})
    void podsTalkOnceTheAdviceIsFollowed(String plugin) {
        try (Lab lab = Lab.start(2)) {
            LabHost host = lab.host("node2");
            LabPackages.install(host, "iptables-persistent");
            host.run("iptables " + RULE + SAVE);
            LabInventory inventory = lab.inventory().set("kube_network_plugin", plugin);

            Run refused = inventory.provision("up").exited(3).found("forward-closed", "node2", "now: " + RULE);
            host.run(refused.findings("forward-closed")
                    .get(0)
                    .fix()
                    .lines()
                    .filter(line -> line.startsWith("iptables "))
                    .collect(Collectors.joining("\n")));
            inventory.provision("up").exited(3).found("forward-closed", "node2", "from /etc/iptables/rules.v4");
            host.run(SAVE);
            assertThat(inventory.provision("up").succeeded().findings("forward-closed"))
                    .isEmpty();

            host.reboot();

            Await.until("node2 is back", () -> inventory.provision("status").succeeded());
            assertThat(host.run("iptables -S FORWARD")).contains(RULE);
            inventory.provision("up", "--stage", "verify").succeeded();
        }
    }
}
