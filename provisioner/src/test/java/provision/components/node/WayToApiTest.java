package provision.components.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.components.Kubeconfigs;
import provision.diagnostic.Finding;
import provision.plan.Machine;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class WayToApiTest {
    private static final String BALANCER = "loadbalancer_apiserver: {address: lb.test, port: 8443}";
    private static final Site SITE = Sites.of(3, 4).build();
    private static final Machine WORKER = SITE.machines().get("node4");
    private static final ProxyHealth HEALTH = new ProxyHealth(SITE, WORKER);
    private static final String RUNNING = "proxy api\nproxy " + Haproxy.edition(SITE, WORKER) + "\n";

    private static Recorded proxy(String state) {
        return Recorded.answers().present("haproxy-state.sh", state);
    }

    @ParameterizedTest
    @CsvSource({
        "3, false, node4, 127.0.0.1:6444",
        "3, false, node2, 198.51.100.12:6443",
        "1, false, node4, 198.51.100.11:6443",
        "3, true, node4, lb.test:8443"
    })
    void onlyAHostThatUsesTheProxyNeedsItsImageAndPorts(int servers, boolean balanced, String name, String server) {
        Sites sites = Sites.of(servers, 4);
        Site site = (balanced ? sites.with(BALANCER) : sites).build();
        Machine host = site.machines().get(name);
        boolean proxied = server.startsWith("127.");

        assertThat(Kubeconfigs.endpoint(site, host).address() + ":"
                        + Kubeconfigs.endpoint(site, host).port())
                .isEqualTo(server);
        assertThat(site.images(host).contains("haproxy")).isEqualTo(proxied);
        assertThat(site.footprint(host).listeners().stream()
                        .anyMatch(listener -> listener.at().port() == 6444))
                .isEqualTo(proxied);
    }

    @Test
    void anotherWorkerLeavesThePodAloneAndAnotherApiserverDoesNot() {
        assertThat(Haproxy.manifest(Sites.of(3, 5).build(), WORKER)).isEqualTo(Haproxy.manifest(SITE, WORKER));
        assertThat(Haproxy.edition(Sites.of(2, 4).build(), WORKER)).isNotEqualTo(Haproxy.edition(SITE, WORKER));
    }

    @Test
    void aServerThatHasNotPassedACheckIsNotReady() {
        String servers = "server node1,UP 1/3,INI,\nserver node2,DOWN,* L4TOUT,\nserver node3,DOWN,L7STS,500\n";

        assertThat(proxy(RUNNING + servers).judgedBy(HEALTH.started())).isEmpty();
        assertThat(proxy(RUNNING + servers).judgedBy(HEALTH.serves()))
                .singleElement()
                .extracting(Finding::evidence)
                .asString()
                .contains("node1: not checked yet", "node2: no answer", "node3: /readyz answers with status 500");
    }

    @Test
    void oneReadyServerIsEnoughAndTheOthersAreAWarning() {
        Recorded answers = proxy(RUNNING + "server node1,DOWN,L6TOUT,\nserver node2,UP,L7OK,200\n");

        assertThat(answers.judgedBy(HEALTH.serves())).isEmpty();
        assertThat(answers.judgedBy(HEALTH.reachesAll())).singleElement().satisfies(finding -> {
            assertThat(finding.blocks()).isFalse();
            assertThat(finding.evidence()).startsWith("node1: it accepts").doesNotContain("node2");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "'', does not start, haproxy-node4",
        "'proxy status-old|server node1,UP,L7OK,200', other settings, replaces the pod",
        "'start 0.log|log [ALERT] cannot bind socket (Address in use)', does not stay up, what holds port 6444"
    })
    void aProxyThatIsNotTheWantedOneHasItsCauseNamed(String state, String message, String fix) {
        List<Finding> findings = proxy(state.replace('|', '\n')).judgedBy(HEALTH.serves());

        assertThat(findings.get(0).message()).contains(message);
        assertThat(findings.get(0).fix()).contains(fix);
    }

    @ParameterizedTest
    @ValueSource(strings = {"''", "pods", "/etc/pod.yaml"})
    void theKubeletMustHaveAFolderForThePod(String path) {
        Site site = Sites.of(3, 4)
                .with("kubelet_config: {staticPodPath: " + path + "}")
                .build();

        assertThat(Recorded.answers().judgedBy(new WayToApi(), site, "node4"))
                .extracting(Finding::id)
                .containsExactly("api-proxy");
        assertThat(Recorded.answers().judgedBy(new WayToApi(), site, "node1")).isEmpty();
    }

    @Test
    void aLoadBalancersNameMustResolveOnTheWorkers() {
        Site site = Sites.of(3, 4).with(BALANCER).build();

        assertThat(Recorded.answers().absent("resolves.sh").judgedBy(new WayToApi(), site, "node4"))
                .extracting(Finding::id)
                .containsExactly("load-balancer");
    }

    @ParameterizedTest
    @CsvSource({
        "true, nothing accepts connections, ''",
        "false, EOF, leads to no apiserver",
        "true, 'x509: certificate signed by unknown authority', does not pass TLS on",
        "true, 'x509: certificate is valid for node1, not lb.test', lacks its name"
    })
    void aLoadBalancerMayRefuseItsBackEndsButNotEndTls(boolean answers, String fromControlPlane, String message) {
        Site site = Sites.of(3, 4).with(BALANCER).build();
        String plain = answers ? "HTTP/1.0 400 Bad Request\r\n\r\nClient sent an HTTP request to an HTTPS server." : "";

        List<Finding> findings = Recorded.answers()
                .present("listens.sh", "")
                .unknown("https.sh", fromControlPlane)
                .present("http.sh", plain)
                .judgedBy(WayToApi.loadBalancer(
                        site, Objects.requireNonNull(site.cluster().loadBalancer())));

        assertThat(findings)
                .hasSize(message.isEmpty() ? 0 : 1)
                .allMatch(finding -> finding.message().contains(message));
    }
}
