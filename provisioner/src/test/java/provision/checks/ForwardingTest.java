package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.only;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.testing.Sites;

/** What iptables, ufw and firewalld do to the pods' traffic. */
class ForwardingTest {
    private static final String REJECT = "FORWARD -j REJECT --reject-with icmp-host-prohibited";
    private static final String UFW = "ufw Default: deny (incoming), allow (outgoing), disabled (routed)\n";

    private static List<Finding> iptables(Sites sites, String rules) {
        return answers()
                .present("forward-rules.sh", rules.replaceAll("^|;", "\nnow -A "))
                .judgedBy(new ForwardRules(), sites.build(), "node1");
    }

    private static List<Finding> firewall(Sites sites, String listing) {
        return answers().present("firewall.sh", listing).judgedBy(new HostFirewall(), sites.build(), "node1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                REJECT,
                REJECT + ";FORWARD -s 10.244.0.0/16 -m comment --comment pod-routes -j ACCEPT",
                "FORWARD -s 10.244.0.0/16 -j ACCEPT;" + REJECT,
                "FORWARD -j FLANNEL-FWD;FLANNEL-FWD -j ACCEPT;" + REJECT,
                "FORWARD -m state --state RELATED,ESTABLISHED -j ACCEPT;FORWARD -j SITE;SITE -j REJECT",
                "FORWARD -s 10.0.0.0/8 -m comment --comment \"no -j ACCEPT\" -j REJECT"
            })
    void aRuleThatRefusesThePodsIsNamed(String rules) {
        error(iptables(Sites.of(1, 2), rules), "forward-closed", "now: -A ", "-j REJECT");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FORWARD -d 10.244.0.0/16 -j ACCEPT;FORWARD -s 10.0.0.0/8 -j ACCEPT;" + REJECT,
                "FORWARD -i cni0 -j ACCEPT;FORWARD -o cni+ -j ACCEPT;" + REJECT,
                "FORWARD -j DOCKER-USER;DOCKER-USER -j RETURN;DOCKER-USER -j DROP",
                "FORWARD ! -s 10.244.0.0/16 -o docker0 -j DROP;INPUT -j REJECT;FORWARD -s 10.244.0.0/16",
                "FORWARD -j ufw-reject-forward;ufw-reject-forward -j REJECT",
                "FORWARD -j FORWARD_direct;" + REJECT
            })
    void otherRulesPass(String rules) {
        assertThat(iptables(Sites.of(1, 2), rules)).isEmpty();
    }

    @Test
    void aClosingRuleDoesNotStopARepairOrAnotherPlugin() {
        only(
                iptables(Sites.of(1, 2).facts("node1", "served kubelet"), REJECT),
                Severity.WARNING,
                "forward-closed",
                REJECT);
        assertThat(iptables(Sites.of(1, 2).with("kube_network_plugin: none"), REJECT))
                .isEmpty();
    }

    @Test
    void ufwIsJudgedByThePolicyThatForwardingWillMeet() {
        String open = UFW + "ufw Anywhere ALLOW IN Anywhere\n";

        error(firewall(Sites.of(1, 2), open + "ufw-forward REJECT"), "firewall-closed", "forwarding to 10.244.0.0/16");
        assertThat(firewall(Sites.of(1, 2), open + "ufw-forward DROP")).isEmpty();
    }

    @Test
    void firewalldMustTrustTheOverlaysLinkToo() {
        String zones = "now |trusted\nnow |  target: ACCEPT\nnow |  interfaces: eth0 cni0\n";
        String listing = "firewalld public\n" + zones + zones.replace("now |", "saved |");

        error(firewall(Sites.of(1, 2), listing), "firewall-closed", "traffic from the pods");
        assertThat(firewall(Sites.of(1, 2), listing.replace("cni0", "cni0 flannel.1")))
                .isEmpty();
    }

    @Test
    void aLoneKubeletIsOpenedToItsPodsAlone() {
        assertThat(error(firewall(Sites.of(1, 1), UFW), "firewall-closed", "10250/tcp")
                        .fix())
                .contains("ufw allow from 10.244.0.0/16 to any port 10250 proto tcp")
                .doesNotContain("allow 10250");
    }

    @Test
    void aRunningClusterIsNotRefusedForDenyingItsKubeletsToWorkers() {
        String denied = UFW + "ufw 10250/tcp DENY IN Anywhere\nufw Anywhere ALLOW IN Anywhere";

        error(firewall(Sites.of(1, 2), denied), "firewall-closed", "10250/tcp DENY");
        only(
                firewall(Sites.of(1, 2).facts("node1", "served kubelet"), denied),
                Severity.WARNING,
                "firewall-closed",
                "10250/tcp DENY");
    }
}
