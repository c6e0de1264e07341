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
import provision.pki.Authority;
import provision.pki.Credential;
import provision.plan.Site;
import provision.ssh.Route;
import provision.stages.Blueprints;
import provision.testing.Sites;

class AdminKubeconfigTest {
    private static final Site THREE = Sites.of(3, 4).build();
    private static final Site BALANCED =
            Sites.of(3, 4).with("loadbalancer_apiserver: {address: lb.test}").build();
    private static final String[] ALL = {"node1", "node2", "node3"};

    private static String update(String held, Site site, String... ready) {
        AdminKubeconfig file = AdminKubeconfig.read(Optional.of(new Secret(held)), Optional.of(site.clusterId()));
        return file.updated(
                        site,
                        Entrance.of(site, Set.of(ready), true, endpoint -> false),
                        List.of(ALL),
                        credential(file, site))
                .reveal();
    }

    private static Credential credential(AdminKubeconfig file, Site site) {
        Authority authority = site.trust().cluster();
        return file.credential(authority)
                .orElseGet(() -> authority.issue(Grant.identity(Grant.newUser("ann")), site.clock()));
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
                THREE.clock(),
                Blueprints.of(THREE.cluster()));
    }

    @Test
    void aDeadCurrentHostIsLeftAndNotReturnedTo() {
        String first = update("", THREE, ALL);
        assertThat(read(first).currentContext()).isEqualTo("node1@test-clu");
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

        String theirs = update(use("node3@test-clu", ours), BALANCED, ALL);
        assertThat(read(update(theirs, BALANCED, ALL)).currentContext()).isEqualTo("node3@test-clu");
        assertThat(read(update(theirs, BALANCED, "node1")).currentContext()).isEqualTo("load-balancer@test-clu");
    }

    @Test
    void theOperatorsOwnEntriesStayAndADepartedHostsGo() {
        String edited = use("work", update("", THREE, ALL))
                .replaceFirst("contexts:\n", """
                        contexts:
                        - {name: work, context: {cluster: node2@test-clu, user: admin@test-clu, namespace: shop}}
                        - {name: old, context: {cluster: node3@test-clu, user: admin@test-clu}}
                        - {name: other, context: {cluster: elsewhere, user: me}}
                        """)
                .replace("clusters:\n", "clusters:\n- {name: elsewhere, cluster: {server: 'https://other.test'}}\n")
                .replace("users:\n", "users:\n- {name: me, user: {token: '0123'}}\n");

        String updated = update(edited, Sites.of(2, 4).build(), "node1", "node2");

        assertThat(read(updated).currentContext()).isEqualTo("work");
        assertThat(updated)
                .contains("namespace: shop", "https://other.test", "token: '0123'", "name: old")
                .doesNotContain("name: node3");
        assertThat(read(update(updated, THREE, "node1")).currentContext()).isEqualTo("node1@test-clu");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "just words",
                "a: [",
                "users: 3",
                "clusters: [1, null]",
                "~: 1",
                "users: []\nusers: []",
                "a: 1\n---\nb: 2"
            })
    void aFileThatDoesNotParseIsNeverChanged(String damaged) {
        assertThat(read(damaged).fault()).isPresent();
        assertThat(update(damaged, THREE, ALL)).isEqualTo(damaged);
        assertThat(read(damaged).removed(List.of(ALL)).reveal()).isEqualTo(damaged);
        assertThat(read(damaged).isEmpty()).isFalse();
    }

    @Test
    void theOperatorsFileComesThroughAClustersWholeLife() {
        String theirs = """
                # Work's clusters.
                apiVersion: v1
                kind: Config
                preferences: {colors: true}
                current-context: node1
                contexts:
                - name: node1 # the old one
                  context: {cluster: node1, user: admin}
                clusters:
                - name: node1
                  cluster: {server: 'https://other.test'}
                users:
                - name: admin
                  user:
                    token: '0123'
                    expiry: 2031-01-01T00:00:00Z
                extensions:
                - {name: mine, extension: {a: b}}
                """;

        String shared = update(theirs, THREE, ALL);

        assertThat(shared).contains("node1@test-clu");
        assertThat(read(shared).currentServer()).isEqualTo("https://other.test");
        assertThat(read(shared).removed(List.of(ALL)).reveal()).isEqualTo(theirs);
    }

    @Test
    void twoClustersShareAFileAndNoName() {
        Site other = new Site(
                THREE.cluster(),
                THREE.machines(),
                THREE.targets(),
                THREE.addresses(),
                "another",
                THREE.trust(),
                THREE.artifacts(),
                THREE.clock(),
                Blueprints.of(THREE.cluster()));
        String both = update(update("", other, ALL), THREE, ALL);

        Secret rest = AdminKubeconfig.read(Optional.of(new Secret(both)), Optional.of(THREE.clusterId()))
                .removed(List.of(ALL));

        assertThat(both.lines().filter(line -> line.startsWith("- name: admin")))
                .containsExactly("- name: admin@another", "- name: admin@test-clu");
        assertThat(rest.reveal()).contains("node1@another", "admin@another").doesNotContain("test-clu");
    }

    @Test
    void aFileWithPlainNamesIsMigratedAndKeepsItsMeaning() {
        String old = use("node2", plainlyNamed());
        assertThat(update(old, THREE, ALL))
                .contains("current-context: node2@test-clu")
                .doesNotContainPattern("(?m): (node\\d|admin|provision)$");

        String edited = use("work", old)
                .replaceFirst("contexts:\n", "contexts:\n- {name: work, context: {cluster: node3, user: admin}}\n")
                .replace(
                        "    server: https://198.51.100.13",
                        "    proxy-url: http://proxy.test\n    server: https://198.51.100.13");
        AdminKubeconfig migrated = read(update(edited, THREE, ALL));

        assertThat(migrated.currentContext()).isEqualTo("work");
        assertThat(migrated.currentServer()).isEqualTo("https://198.51.100.13:6443");
        assertThat(migrated.certificate()).isPresent().isEqualTo(read(old).certificate());
        assertThat(update(edited, THREE, ALL))
                .contains("proxy-url: http://proxy.test")
                .doesNotContain("user: admin}");
        assertThat(read(edited).removed(List.of(ALL)).reveal())
                .contains("{cluster: node3, user: admin}")
                .doesNotContain("-data");
    }

    @Test
    void aFileOfOurEntriesAloneIsEmptyWithoutThem() {
        assertThat(List.of(plainlyNamed(), update("", THREE, ALL)))
                .allMatch(
                        text -> read(read(text).removed(List.of(ALL)).reveal()).isEmpty());
    }

    /** As provision wrote it before names were unique. */
    private static String plainlyNamed() {
        return update("", THREE, ALL).replace("@test-clu", "").replaceAll("    contexts:\n(    - .*\n)+", "");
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
        assertThat(far.currentContext()).isEqualTo("ssh-tunnel@test-clu");
        assertThat(far.tunnel().orElseThrow())
                .contains("-L " + far.currentServer().replace("https://", "") + ":198.51.100.11:6443 ")
                .endsWith("'ProxyCommand=ssh -W x b' me@node1");

        Secret near = far.updated(
                site, Entrance.of(site, Set.of("node1"), true, endpoint -> true), List.of(ALL), credential(far, site));
        assertThat(read(near.reveal()).currentContext()).isEqualTo("node1@test-clu");
    }
}
