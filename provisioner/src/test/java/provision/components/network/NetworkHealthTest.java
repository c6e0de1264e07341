package provision.components.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.node1;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.kube.Documents;
import provision.kube.KubeNode;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class NetworkHealthTest {

    private static final Site SITE = Sites.of(1, 2).build();
    private static final String NODE = """
        {"metadata": {"name": "node2", "annotations": {"flannel.alpha.coreos.com/backend-type": "vxlan"}},
         "spec": {"podCIDR": "10.244.1.0/24"},
         "status": {"addresses": [{"type": "InternalIP", "address": "198.51.100.12"}]}}""";
    private static final String ROUTE = "10.244.1.0/24 via 10.244.1.0 dev flannel.1 onlink";

    private static Recorded leased(String range) {
        return answers()
                .present("/readyz", "HTTP/1.0 200 OK\r\n\r\n")
                .file(Flanneld.LEASE, "FLANNEL_SUBNET=" + range + "\n")
                .present("/nodes/node1", NODE);
    }

    private static List<Finding> lease(Recorded recorded) {
        return recorded.judgedBy(Flanneld.DAEMON.ready(SITE, node1(SITE)));
    }

    private static List<Finding> routes(Recorded recorded) {
        return recorded.judgedBy(FlannelHealth.routed(SITE, node1(SITE)));
    }

    private static Recorded cluster(String node, String table) {
        return answers().present("/api/v1/nodes", "{\"items\": [" + node + "]}").present("routes.sh", table);
    }

    @Test
    void theLeaseMustLieInTheNodesRange() {
        assertThat(lease(leased("10.244.1.1/24"))).isEmpty();
        error(lease(leased("10.244.7.1/24")), "flannel-lease", "10.244.7.1/24", "10.244.1.0/24");
        error(lease(leased("").absent(Flanneld.LEASE)), "flannel-lease", "names no range");
    }

    @Test
    void anOldLeaseDoesNotVouchForASilentFlanneld() {
        error(
                lease(leased("10.244.1.1/24").unknown("/readyz", "nothing accepts connections")),
                "service-unhealthy",
                "nothing accepts");
        error(
                lease(leased("10.244.1.1/24")
                        .present("/readyz", "HTTP/1.0 503 Service Unavailable\r\n\r\nflanneld is not ready yet")),
                "service-unhealthy",
                "not ready yet");
        assertThat(lease(leased("10.244.1.1/24").present("/readyz", "HTTP/1.0 404 Not Found\r\n\r\n")))
                .isEmpty();
    }

    @Test
    void aLeaseThatCannotBeComparedSaysWhy() {
        error(lease(leased("10.244.1.1/24").unknown("/nodes/node1", "i/o timeout")), "flannel-lease", "i/o timeout");
    }

    @Test
    void everyAnnouncedNodeNeedsARoute() {
        assertThat(routes(cluster(NODE, ROUTE))).isEmpty();
        error(routes(cluster(NODE, "default via 198.51.100.1 dev eth0")), "pod-routes", "10.244.1.0/24 (node2)");
        assertThat(routes(cluster(NODE.replace("vxlan", ""), ""))).isEmpty();
        error(routes(cluster(NODE, ROUTE).unknown("/api/v1/nodes", "i/o timeout")), "pod-routes", "i/o timeout");
    }

    @Test
    void staticRoutesAreJudgedOnlyOnATableThatWasRead() {
        Expectation routed = NetworkHealth.staticRoutes(List.of(new KubeNode(Documents.parse(NODE))));

        assertThat(answers().present("routes.sh", ROUTE).judgedBy(routed)).isEmpty();
        error(answers().present("routes.sh", "").judgedBy(routed), "pod-routes", "10.244.1.0/24");
        assertThatThrownBy(() -> answers().unknown("routes.sh", "ip: not found").judgedBy(routed))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> error(failure.findings(), "probe-failed", "ip: not found"));
    }
}
