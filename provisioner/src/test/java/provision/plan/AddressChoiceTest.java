package provision.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import provision.cluster.Node;
import provision.diagnostic.Failure;
import provision.testing.Sites;

class AddressChoiceTest {
    private static final String NAT = "route default via 10.0.2.2 dev eth0\naddress eth0 10.0.2.15/24 1500\n";

    private static Node node(Sites sites) {
        return sites.cluster().nodes().get(0);
    }

    private static String choose(Node node, String own, String other) {
        return AddressChoice.choose(
                        node,
                        Sites.hostFacts("", own),
                        Optional.empty(),
                        List.of(Sites.hostFacts("203.0.113.9", other)))
                .ip();
    }

    @Test
    void prefersTheAddressThatSshGoesToOverTheDefaultRoute() {
        assertThat(choose(node(Sites.of(1, 1)), NAT + "address eth1 198.51.100.11/24 1500", ""))
                .isEqualTo("198.51.100.11");
    }

    @Test
    void takesTheDefaultRouteWhenSshGoesThroughNat() {
        assertThat(choose(node(Sites.of(1, 1)), "address eth1 192.0.2.7/24 1500\n" + NAT.replace(".15", ".16"), ""))
                .isEqualTo("10.0.2.16");
    }

    @Test
    void aLoneVagrantHostTakesTheAddressThatLaterOnesCanReach() {
        assertThat(choose(node(Sites.of(1, 1)), NAT + "address eth1 192.0.2.7/24 1500", ""))
                .isEqualTo("192.0.2.7");
        assertThat(choose(node(Sites.of(1, 1)), NAT, "")).isEqualTo("10.0.2.15");
    }

    @Test
    void passesOverAnAddressThatEveryHostHas() {
        String own = NAT
                + "address docker0 172.18.0.1/16 1500\naddress eth2 192.0.2.1/24 1500\naddress eth1 203.0.113.101/24 1500";
        assertThat(choose(node(Sites.of(1, 1)), own, NAT + "address eth1 203.0.113.102/24 1500"))
                .isEqualTo("203.0.113.101");
    }

    @Test
    void refusesAnIpThatIsOnNoInterface() {
        assertThatThrownBy(() -> choose(node(Sites.of(1, 1).with("ip: 192.0.2.5")), NAT, ""))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.findings().get(0).evidence())
                                .isEqualTo("ip is 192.0.2.5; the host has 10.0.2.15 on eth0"));
    }
}
