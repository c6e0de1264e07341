package provision.components;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Secret;
import provision.plan.Site;
import provision.ssh.Route;
import provision.testing.Sites;

class AdminKubeconfigTest {
    private static final Site THREE = Sites.of(3, 4).build();
    private static final Site BALANCED =
            Sites.of(3, 4).with("loadbalancer_apiserver: {address: lb.test}").build();
    private static final String[] ALL = {"node1", "node2", "node3"};

    private static String update(String held, Site site, String... ready) {
        return read(held)
                .updated(site, Entrance.of(site, Set.of(ready), true, endpoint -> false))
                .reveal();
    }

    private static AdminKubeconfig read(String text) {
        return AdminKubeconfig.read(Optional.of(new Secret(text)));
    }

    private static String use(String context, String text) {
        return text.replaceFirst("current-context: .*", "current-context: " + context);
    }

    private static Site routed(Route route) {
        return new Site(
                THREE.cluster()
                        .withNodes(THREE.cluster().nodes().stream()
                                .map(node -> node.name().equals("node1")
                                        ? node.reachedBy(node.ssh().along(route))
                                        : node)
                                .toList()),
                THREE.machines(),
                THREE.targets(),
                THREE.addresses(),
                THREE.clusterId(),
                THREE.trust(),
                THREE.artifacts(),
                THREE.clock());
    }

    @Test
    void aDeadCurrentHostIsLeftAndNotReturnedTo() {
        String first = update("", THREE, ALL);
        assertThat(read(first).currentContext()).isEqualTo("node1");
        assertThat(update(first, THREE, ALL)).isEqualTo(first);

        String mended = update(first, THREE, "node2", "node3");
        assertThat(read(mended).currentServer()).isEqualTo("https://198.51.100.12:6443");
        assertThat(update(mended, THREE, ALL)).isEqualTo(mended);
        assertThat(update(mended, THREE)).as("with none ready").isEqualTo(mended);
    }

    @Test
    void aNewLoadBalancerReplacesOurChoiceButNotTheOperators() {
        String ours = update("", THREE, ALL);
        assertThat(read(update(ours, BALANCED, ALL)).currentServer()).isEqualTo("https://lb.test:6443");

        String theirs = update(use("node3", ours), BALANCED, ALL);
        assertThat(read(update(theirs, BALANCED, ALL)).currentContext()).isEqualTo("node3");
        assertThat(read(update(theirs, BALANCED, "node1")).currentContext()).isEqualTo("load-balancer");
    }

    @Test
    void theOperatorsOwnEntriesStayAndADepartedHostsGo() {
        String edited = use("work", update("", THREE, ALL))
                .replace("contexts:\n", """
                        contexts:
                        - {name: work, context: {cluster: node2, user: admin, namespace: shop}}
                        - {name: old, context: {cluster: node3, user: admin}}
                        - {name: other, context: {cluster: elsewhere, user: me}}
                        """)
                .replace("clusters:\n", "clusters:\n- {name: elsewhere, cluster: {server: 'https://other.test'}}\n")
                .replace("users:\n", "users:\n- {name: me, user: {token: '0123'}}\n");

        String updated = update(edited, Sites.of(2, 4).build(), "node1", "node2");

        assertThat(read(updated).currentContext()).isEqualTo("work");
        assertThat(updated)
                .contains("namespace: shop", "https://other.test", "token: '0123'")
                .doesNotContain("node3", "name: old");
        assertThat(read(update(updated, THREE, "node1")).currentContext()).isEqualTo("node1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"just words", "a: [", "users: 3\ncontexts: {a: b}\nclusters: [1, null]", "~: 1"})
    void aDamagedFileIsWrittenAnew(String damaged) {
        assertThat(read(update(damaged, THREE, ALL)).currentServer()).isEqualTo("https://198.51.100.11:6443");
    }

    @ParameterizedTest
    @CsvSource({
        "203.0.113.5, https://203.0.113.5:6443, true",
        "2001:db8::5, https://[2001:db8::5]:6443, true",
        "127.0.0.1, https://198.51.100.11:6443, false",
        "198.51.100.14, https://198.51.100.11:6443, false"
    })
    void theServerIsWhatSshDialledUnlessThatIsAForwardedPort(String dialled, String server, boolean renamed) {
        String text = update("", routed(new Route(dialled, true, List.of())), ALL);

        assertThat(read(text).currentServer()).isEqualTo(server);
        assertThat(text.contains("tls-server-name: kubernetes")).isEqualTo(renamed);
        assertThat(read(text).tunnel()).isEmpty();
    }

    @Test
    void aHostThatOnlyABastionReachesIsUsedThroughATunnel() {
        Site site = routed(new Route("198.51.100.11", false, List.of("-o", "ProxyCommand=ssh -W x b", "me@node1")));

        AdminKubeconfig far = read(update("", site, "node1"));
        assertThat(far.currentContext()).isEqualTo("ssh-tunnel");
        assertThat(far.tunnel().orElseThrow())
                .contains("-L " + far.currentServer().replace("https://", "") + ":198.51.100.11:6443 ")
                .endsWith("'ProxyCommand=ssh -W x b' me@node1");

        Secret near = far.updated(site, Entrance.of(site, Set.of("node1"), true, endpoint -> true));
        assertThat(read(near.reveal()).currentContext()).isEqualTo("node1");
    }
}
