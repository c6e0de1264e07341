package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.components.FirewallRules;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class OpenFirewallTest {
    private static final String UFW = "ufw Default: deny (incoming), allow (outgoing), disabled (routed)\n";

    private static List<String> etcdChanges(String rules, String ours) {
        Site site = Sites.of(2, 3).build();
        Resource firewall =
                new OpenFirewall(FirewallRules.into(site, site.machines().get("node1")));
        return firewall
                .compare(Recorded.answers()
                        .present("firewall.sh", UFW + rules)
                        .present("own-rules.sh", ours)
                        .to(firewall.probes()))
                .stream()
                .map(Change::description)
                .filter(change -> change.contains("2379"))
                .toList();
    }

    @Test
    void ourWideRuleGoesOnceThePeersHaveTheirOwn() {
        assertThat(etcdChanges("ufw 2379/tcp ALLOW IN Anywhere # provision", "ufw allow 2379/tcp"))
                .containsExactly(
                        "allow 2379/tcp (etcd's clients) from 198.51.100.12/32 in ufw",
                        "no longer allow 2379/tcp from anyone in ufw");
    }

    @Test
    void theUsersWideRuleStaysAndSoDoesOneThatHidesADenial() {
        assertThat(etcdChanges("ufw 2379/tcp ALLOW IN Anywhere", "")).isEmpty();
        assertThat(etcdChanges(
                        "ufw 2379/tcp ALLOW IN Anywhere # provision\nufw Anywhere DENY IN 198.51.100.0/24",
                        "ufw allow 2379/tcp"))
                .isEmpty();
    }

    @Test
    void aHostThatIsNoPeerAnyMoreLosesItsRule() {
        assertThat(
                        etcdChanges(
                                "ufw 2379/tcp ALLOW IN 198.51.100.12 # provision\nufw 2379/tcp ALLOW IN 198.51.100.13 # provision",
                                "ufw allow from 198.51.100.12/32 to any port 2379 proto tcp\nufw allow from 198.51.100.13/32 to any port 2379 proto tcp"))
                .containsExactly("no longer allow 2379/tcp from 198.51.100.13/32 in ufw");
    }
}
